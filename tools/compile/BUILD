load("@rules_cc//cc:defs.bzl", "cc_library", "cc_test")

package(default_visibility = ["//tools:__pkg__"])

cc_library(
    name = "command_line",
    srcs = ["command_line.cc"],
    hdrs = ["command_line.h"],
    deps = [
        "//platform/base:status_macros",
        "//third_party:abseil",
    ],
)

cc_test(
    name = "command_line_test",
    srcs = ["command_line_test.cc"],
    deps = [
        ":command_line",
        "//third_party:gtest_main",
    ],
)

cc_library(
    name = "main",
    srcs = ["main.cc"],
    deps = [
        ":command_line",
        "//isa_backend/abi:container",
        "//isa_backend/compiler",
        "//platform/base:status_macros",
        "//platform/base:version",
        "//platform/os:files",
        "//third_party:abseil",
        "//tools:user_directory",
    ],
)
