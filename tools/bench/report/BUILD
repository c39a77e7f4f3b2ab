load("@rules_cc//cc:defs.bzl", "cc_library")

package(default_visibility = ["//tools/bench:__subpackages__"])

cc_library(
    name = "html_report",
    srcs = ["html_report.cc"],
    hdrs = ["html_report.h"],
    deps = [
        ":markup",
        ":roofline",
        "//third_party:abseil",
        "//tools/bench:results",
    ],
)

cc_library(
    name = "json_report",
    srcs = ["json_report.cc"],
    hdrs = ["json_report.h"],
    deps = [
        "//tools/bench:results",
        "@llvm",
    ],
)

cc_library(
    name = "markup",
    hdrs = ["markup.h"],
    deps = ["//third_party:abseil"],
)

cc_library(
    name = "roofline",
    srcs = ["roofline.cc"],
    hdrs = ["roofline.h"],
    deps = [
        ":markup",
        "//third_party:abseil",
        "//tools/bench:results",
        "//tools/bench/suite",
    ],
)

cc_library(
    name = "text_report",
    srcs = ["text_report.cc"],
    hdrs = ["text_report.h"],
    deps = [
        "//platform/os:clock",
        "//third_party:abseil",
        "//tools/bench:results",
    ],
)
