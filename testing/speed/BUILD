load("@rules_cc//cc:defs.bzl", "cc_binary")

# yardstick.py compiles this where it runs, on machines without Bazel too. The target keeps it warning-free and linted.
cc_binary(
    name = "host_calls",
    srcs = ["host_calls.cc"],
    linkopts = ["-lOpenCL"],
)

filegroup(
    name = "kernels",
    srcs = glob(["*/*.cl"]),
    visibility = ["//testing:__subpackages__"],
)
