load("@rules_cc//cc:defs.bzl", "cc_library", "cc_test")

package(default_visibility = [
    "//bif_library:__subpackages__",
    "//isa_backend:__subpackages__",
])

cc_library(
    name = "address_space",
    hdrs = ["address_space.h"],
)

cc_library(
    name = "primitives",
    srcs = ["primitives.cc"],
    hdrs = ["primitives.h"],
    deps = [
        ":address_space",
        "@llvm",
    ],
)
