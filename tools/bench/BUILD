load("@rules_cc//cc:defs.bzl", "cc_library")

package(default_visibility = ["//tools:__subpackages__"])

cc_library(
    name = "benchmark",
    hdrs = ["benchmark.h"],
)

cc_library(
    name = "command_line",
    srcs = ["command_line.cc"],
    hdrs = ["command_line.h"],
    deps = [
        "//platform/base:status_macros",
        "//third_party:abseil",
        "//tools:build_option",
        "//tools/bench/user:user_kernel",
    ],
)

cc_library(
    name = "numbers",
    srcs = ["numbers.cc"],
    hdrs = ["numbers.h"],
)

cc_library(
    name = "results",
    srcs = ["results.cc"],
    hdrs = ["results.h"],
    deps = [
        ":benchmark",
        "//third_party:abseil",
    ],
)

cc_library(
    name = "session",
    srcs = ["session.cc"],
    hdrs = ["session.h"],
    deps = [
        ":benchmark",
        ":numbers",
        "//third_party:abseil",
        "//third_party:opencl_cpp",
    ],
)

cc_library(
    name = "main",
    srcs = ["main.cc"],
    deps = [
        ":command_line",
        "//platform/base:status_macros",
        "//platform/base:version",
        "//platform/os:files",
        "//third_party:abseil",
        "//third_party:benchmark",
        "//tools:user_directory",
        "//tools/bench/report:html_report",
        "//tools/bench/report:json_report",
        "//tools/bench/report:text_report",
        "//tools/bench/run:channel",
        "//tools/bench/run:comparison",
        "//tools/bench/run:worker",
        "//tools/bench/suite",
        "@llvm",
    ],
)
