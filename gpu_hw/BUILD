load("@rules_cc//cc:defs.bzl", "cc_library", "cc_test")

package(default_visibility = [
    "//isa_backend:__subpackages__",
    "//ocl_api/devices/gen:__subpackages__",
    "//testing:__subpackages__",
    "//tools:__subpackages__",
])

cc_library(
    name = "generation",
    srcs = ["generation.cc"],
    hdrs = ["generation.h"],
)

cc_library(
    name = "product",
    srcs = ["product.cc"],
    hdrs = ["product.h"],
    deps = [
        ":generation",
        "//third_party:abseil",
    ],
)

cc_test(
    name = "product_test",
    srcs = ["product_test.cc"],
    deps = [
        ":product",
        "//third_party:gtest_main",
    ],
)

cc_library(
    name = "layouts",
    hdrs = [
        "commands.h",
        "field.h",
        "memory_commands.h",
        "state.h",
    ],
    deps = [
        ":generation",
        "//third_party:abseil",
    ],
)

cc_library(
    name = "surface_format",
    srcs = ["surface_format.cc"],
    hdrs = ["surface_format.h"],
)

cc_test(
    name = "layouts_test",
    srcs = ["layouts_test.cc"],
    deps = [
        ":layouts",
        "//third_party:gtest_main",
    ],
)
