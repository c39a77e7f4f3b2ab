load("@rules_cc//cc:defs.bzl", "cc_library", "cc_test")

package(default_visibility = ["//visibility:public"])

exports_files(["version.h"])

cc_library(
    name = "status_macros",
    hdrs = ["status_macros.h"],
    deps = ["//third_party:abseil"],
)

cc_library(
    name = "arithmetic",
    hdrs = ["arithmetic.h"],
)

cc_library(
    name = "debug_switches",
    srcs = ["debug_switches.cc"],
    hdrs = ["debug_switches.h"],
    deps = ["//third_party:abseil"],
)

cc_test(
    name = "debug_switches_test",
    srcs = ["debug_switches_test.cc"],
    deps = [
        ":debug_switches",
        "//third_party:gtest_main",
    ],
)

cc_library(
    name = "version",
    hdrs = ["version.h"],
)
