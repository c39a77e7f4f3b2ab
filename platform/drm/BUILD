load("@rules_cc//cc:defs.bzl", "cc_library")

package(default_visibility = ["//visibility:public"])

cc_library(
    name = "i915",
    hdrs = ["i915.h"],
)

cc_library(
    name = "render_nodes",
    srcs = ["render_nodes.cc"],
    hdrs = ["render_nodes.h"],
    deps = [
        ":i915",
        "//third_party:abseil",
    ],
)
