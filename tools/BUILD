load("@rules_cc//cc:defs.bzl", "cc_binary", "cc_library")

package(default_visibility = ["//visibility:public"])

cc_binary(
    name = "heddlec",
    deps = ["//tools/compile:main"],
)

cc_binary(
    name = "heddle-bench",
    deps = ["//tools/bench:main"],
)

cc_library(
    name = "build_option",
    hdrs = ["build_option.h"],
    visibility = ["//tools:__subpackages__"],
    deps = ["//third_party:abseil"],
)

cc_library(
    name = "user_directory",
    hdrs = ["user_directory.h"],
    visibility = ["//tools:__subpackages__"],
)

cc_binary(
    name = "heddle-sim",
    data = ["//tools/sim:libheddle-sim.so"],
    deps = ["//tools/sim:main"],
)

filegroup(
    name = "man_pages",
    srcs = glob(["man/*.1"]),
)
