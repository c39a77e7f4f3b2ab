load("@rules_cc//cc:defs.bzl", "cc_library", "cc_test")

package(default_visibility = ["//ocl_api:__subpackages__"])

cc_library(
    name = "registry",
    srcs = ["registry.cc"],
    hdrs = ["registry.h"],
    deps = [
        "//bif_library/transfers",
        "//ocl_api/hal",
        "//platform/base:status_macros",
        "//third_party:abseil",
    ],
)

cc_library(
    name = "planner",
    srcs = ["planner.cc"],
    hdrs = ["planner.h"],
    deps = [
        ":registry",
        "//ocl_api/hal",
        "//platform/base:arithmetic",
        "//platform/base:debug_switches",
        "//platform/base:status_macros",
        "//third_party:abseil",
    ],
)

cc_test(
    name = "planner_test",
    srcs = ["planner_test.cc"],
    deps = [
        ":planner",
        "//third_party:gtest_main",
    ],
)
