load("@rules_cc//cc:defs.bzl", "cc_library", "cc_test")

package(default_visibility = ["//visibility:public"])

cc_library(
    name = "notification",
    hdrs = ["notification.h"],
    deps = ["//platform/os:futex"],
)

cc_library(
    name = "pool",
    srcs = ["pool.cc"],
    hdrs = ["pool.h"],
    deps = [
        ":notification",
        ":shared_range",
        ":spin",
        "//platform/os:clock",
        "//platform/os:futex",
        "//platform/os:thread",
        "//third_party:abseil",
    ],
)

cc_test(
    name = "pool_test",
    srcs = ["pool_test.cc"],
    deps = [
        ":pool",
        "//third_party:gtest_main",
    ],
)

cc_library(
    name = "shared_range",
    srcs = ["shared_range.cc"],
    hdrs = ["shared_range.h"],
)

cc_test(
    name = "shared_range_test",
    srcs = ["shared_range_test.cc"],
    deps = [
        ":shared_range",
        "//third_party:gtest_main",
    ],
)

cc_library(
    name = "spin",
    hdrs = ["spin.h"],
    deps = ["//platform/os:clock"],
)
