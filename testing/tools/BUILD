load("//testing:icd_test.bzl", "icd_test")

icd_test(
    name = "tools_test",
    srcs = ["tools_test.cc"],
    data = [
        "//tools:heddle-bench",
        "//tools:heddle-sim",
        "//tools:heddlec",
        "//tools:man_pages",
        "//tools/demo",
        "//tools/demo:mandelbrot.cl",
    ],
    deps = [
        "//platform/os:files",
        "//testing:shell",
        "//third_party:abseil",
        "//third_party:gtest_main",
    ],
)

icd_test(
    name = "bench_test",
    srcs = ["bench_test.cc"],
    data = ["//tools:heddle-bench"],
    deps = [
        "//platform/os:files",
        "//testing:shell",
        "//third_party:gtest_main",
    ],
)
