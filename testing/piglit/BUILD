load("@rules_cc//cc:defs.bzl", "cc_library")
load("//testing:icd_test.bzl", "icd_test")

filegroup(
    name = "cases",
    srcs = glob(["cases/*"]),
    visibility = ["//testing:__subpackages__"],
)

cc_library(
    name = "runner",
    testonly = True,
    srcs = ["piglit_test.cc"],
    data = [
        "exceptions.txt",
        ":cases",
    ],
    visibility = ["//testing:__subpackages__"],
    deps = [
        "//platform/os:files",
        "//testing:shell",
        "//third_party:abseil",
        "//third_party:gtest",
    ],
)

icd_test(
    name = "quick_test",
    args = ["--gtest_filter=" + ":".join([
        "api.*",
        "build.*",
        "cases.*",
        "custom.*",
        "execute.get_*",
        "execute.global_*",
        "execute.image_*",
        "execute.local_memory",
        "execute.sampler",
        "execute.switch_case",
    ])],
    deps = [":runner"],
)

# ./dev piglit
icd_test(
    name = "full_test",
    timeout = "eternal",
    shard_count = 8,
    tags = ["manual"],
    deps = [":runner"],
)
