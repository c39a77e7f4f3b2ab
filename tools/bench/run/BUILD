load("@rules_cc//cc:defs.bzl", "cc_library")

package(default_visibility = ["//tools/bench:__subpackages__"])

cc_library(
    name = "channel",
    hdrs = ["channel.h"],
    deps = [
        "//isa_backend/abi:record_stream",
        "//tools/bench:benchmark",
        "//tools/bench:results",
    ],
)

cc_library(
    name = "compare_outputs",
    srcs = ["compare_outputs.cc"],
    hdrs = ["compare_outputs.h"],
    deps = [
        "//third_party:abseil",
        "//tools/bench:benchmark",
        "//tools/bench:numbers",
    ],
)

cc_library(
    name = "comparison",
    srcs = ["comparison.cc"],
    hdrs = ["comparison.h"],
    deps = [
        ":compare_outputs",
        ":devices",
        ":worker_process",
        "//platform/base:status_macros",
        "//third_party:abseil",
        "//third_party:benchmark",
        "//tools/bench:results",
    ],
)

cc_library(
    name = "devices",
    srcs = ["devices.cc"],
    hdrs = ["devices.h"],
    deps = [
        ":worker_process",
        "//platform/base:status_macros",
        "//third_party:abseil",
        "//tools/bench:results",
    ],
)

cc_library(
    name = "worker",
    srcs = ["worker.cc"],
    hdrs = ["worker.h"],
    deps = [
        ":channel",
        "//platform/os:clock",
        "//tools/bench:benchmark",
        "//tools/bench:session",
    ],
)

cc_library(
    name = "worker_process",
    srcs = ["worker_process.cc"],
    hdrs = ["worker_process.h"],
    deps = [
        ":channel",
        "//platform/base:status_macros",
        "//third_party:abseil",
    ],
)
