load("@rules_cc//cc:defs.bzl", "cc_library")

package(default_visibility = ["//isa_backend:__subpackages__"])

cc_library(
    name = "source",
    hdrs = ["source.h"],
)
