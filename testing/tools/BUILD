load("//testing:icd_test.bzl", "icd_test")

icd_test(
    name = "tools_test",
    srcs = ["tools_test.cc"],
    data = [
        "//tools:heddle-bench",
        "//tools:heddlec",
        "//tools/demo",
        "//tools/demo:mandelbrot.cl",
    ],
    deps = [
        "//platform/os:files",
        "//testing:shell",
        "//third_party:gtest_main",
    ],
)
