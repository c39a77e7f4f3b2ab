load("//testing:icd_test.bzl", "icd_test")

icd_test(
    name = "neighbours_test",
    srcs = ["neighbours_test.cc"],
    deps = [
        "//testing:shell",
        "//testing/device:fixture",
        "//third_party:abseil",
        "//third_party:gtest_main",
    ],
)

icd_test(
    name = "memory_test",
    srcs = ["memory_test.cc"],
    deps = [
        "//platform/os:files",
        "//testing/device:fixture",
        "//third_party:gtest_main",
    ],
)
