load("@rules_cc//cc:defs.bzl", "cc_library", "cc_test")

package(default_visibility = ["//visibility:public"])

cc_library(
    name = "elf_file",
    srcs = ["elf_file.cc"],
    hdrs = ["elf_file.h"],
    deps = [
        "//platform/base:arithmetic",
        "//platform/base:status_macros",
        "//third_party:abseil",
    ],
)

cc_test(
    name = "elf_file_test",
    srcs = ["elf_file_test.cc"],
    deps = [
        ":elf_file",
        "//third_party:gtest_main",
    ],
)
