load("@rules_cc//cc:defs.bzl", "cc_library")

package(default_visibility = ["//isa_backend/nvptx:__pkg__"])

cc_library(
    name = "guards",
    srcs = ["guards.cc"],
    hdrs = ["guards.h"],
    deps = [
        ":regions",
        "//isa_backend/ir:address_space",
        "//isa_backend/nvptx:layout",
        "//isa_backend/transforms:pass_runner",
        "@llvm",
    ],
)

cc_library(
    name = "merge_items",
    srcs = ["merge_items.cc"],
    hdrs = ["merge_items.h"],
    deps = [
        ":guards",
        ":regions",
        "//isa_backend/nvptx:layout",
        "//isa_backend/nvptx:place_items",
        "//isa_backend/transforms:canonicalise_flow",
        "//isa_backend/transforms:pass_runner",
        "//third_party:abseil",
        "@llvm",
    ],
)

cc_library(
    name = "regions",
    srcs = ["regions.cc"],
    hdrs = ["regions.h"],
    deps = [
        "//isa_backend/analysis:shape_analysis",
        "//isa_backend/nvptx:place_items",
        "@llvm",
    ],
)
