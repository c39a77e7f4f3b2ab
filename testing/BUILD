load("@rules_cc//cc:defs.bzl", "cc_library")

cc_library(
    name = "shell",
    testonly = True,
    hdrs = ["shell.h"],
    visibility = ["//testing:__subpackages__"],
)
