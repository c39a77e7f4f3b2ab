load("@rules_cc//cc:defs.bzl", "cc_library")

package(default_visibility = ["//tools/bench:__subpackages__"])

cc_library(
    name = "builtin_table",
    srcs = ["builtin_table.cc"],
    hdrs = ["builtin_table.h"],
    deps = ["//tools/bench:numbers"],
)

cc_library(
    name = "suite",
    srcs = [
        "builtins.cc",
        "groups.cc",
        "host_calls.cc",
        "images.cc",
        "kernels.cc",
        "transfers.cc",
    ],
    hdrs = ["suite.h"],
    deps = [
        ":builtin_table",
        "//third_party:abseil",
        "//tools/bench:benchmark",
        "//tools/bench:session",
    ],
)
