load("@rules_cc//cc:defs.bzl", "cc_library")

package(default_visibility = ["//tools:__pkg__"])

cc_library(
    name = "benchmarks",
    srcs = [
        "builtins.cc",
        "host_calls.cc",
        "kernels.cc",
        "session.cc",
    ],
    hdrs = ["session.h"],
    deps = [
        "//third_party:abseil",
        "//third_party:benchmark",
        "//third_party:opencl_cpp",
    ],
)

cc_library(
    name = "main",
    srcs = ["main.cc"],
    deps = [
        ":benchmarks",
        "//third_party:abseil",
        "//tools:user_directory",
    ],
)
