load("//testing:icd_test.bzl", "icd_test")

icd_test(
    name = "group_builtins_test",
    srcs = ["group_builtins_test.cc"],
    data = glob(["*.cl"]),
    deps = [
        "//testing/device:fixture",
        "//third_party:abseil",
        "//third_party:gtest_main",
    ],
)
