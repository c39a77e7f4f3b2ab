load("@rules_cc//cc:defs.bzl", "cc_library", "cc_test")

package(default_visibility = ["//tools/bench:__subpackages__"])

cc_library(
    name = "kernel_argument",
    srcs = ["kernel_argument.cc"],
    hdrs = ["kernel_argument.h"],
    deps = [
        "//platform/base:status_macros",
        "//platform/os:files",
        "//third_party:abseil",
        "//tools/bench:numbers",
    ],
)

cc_library(
    name = "local_sizes",
    srcs = ["local_sizes.cc"],
    hdrs = ["local_sizes.h"],
    deps = [":kernel_argument"],
)

cc_library(
    name = "user_kernel",
    srcs = ["user_kernel.cc"],
    hdrs = ["user_kernel.h"],
    deps = [
        ":kernel_argument",
        ":local_sizes",
        "//platform/base:status_macros",
        "//platform/os:files",
        "//third_party:abseil",
        "//tools:build_option",
        "//tools/bench:benchmark",
        "//tools/bench:session",
    ],
)

cc_test(
    name = "kernel_argument_test",
    size = "small",
    srcs = ["kernel_argument_test.cc"],
    deps = [
        ":kernel_argument",
        ":local_sizes",
        "//platform/os:files",
        "//third_party:gtest_main",
    ],
)
