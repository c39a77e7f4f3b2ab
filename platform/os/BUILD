load("@rules_cc//cc:defs.bzl", "cc_library", "cc_test")

package(default_visibility = ["//visibility:public"])

cc_library(
    name = "build_id",
    srcs = ["build_id.cc"],
    hdrs = ["build_id.h"],
    deps = ["//platform/base:arithmetic"],
)

cc_test(
    name = "build_id_test",
    srcs = ["build_id_test.cc"],
    deps = [
        ":build_id",
        ":files",
        "//platform/elf:elf_file",
        "//third_party:gtest_main",
    ],
)

cc_library(
    name = "clock",
    hdrs = ["clock.h"],
)

cc_library(
    name = "disk_cache",
    srcs = ["disk_cache.cc"],
    hdrs = ["disk_cache.h"],
    deps = [
        ":files",
        "//third_party:abseil",
        "//third_party:zlib",
    ],
)

cc_test(
    name = "disk_cache_test",
    srcs = ["disk_cache_test.cc"],
    deps = [
        ":disk_cache",
        ":files",
        "//third_party:gtest_main",
    ],
)

cc_library(
    name = "files",
    srcs = ["files.cc"],
    hdrs = ["files.h"],
    deps = ["//third_party:abseil"],
)

cc_test(
    name = "files_test",
    srcs = ["files_test.cc"],
    deps = [
        ":files",
        "//third_party:gtest_main",
    ],
)

cc_library(
    name = "float_environment",
    hdrs = ["float_environment.h"],
)

cc_library(
    name = "futex",
    hdrs = ["futex.h"],
)

cc_library(
    name = "host_block",
    srcs = ["host_block.cc"],
    hdrs = ["host_block.h"],
    deps = [
        ":mapping",
        "//platform/base:arithmetic",
        "//platform/base:status_macros",
        "//third_party:abseil",
    ],
)

cc_test(
    name = "host_block_test",
    srcs = ["host_block_test.cc"],
    deps = [
        ":host_block",
        "//third_party:gtest_main",
    ],
)

cc_library(
    name = "host_machine",
    srcs = ["host_machine.cc"],
    hdrs = ["host_machine.h"],
    deps = [
        ":files",
        "//platform/base:arithmetic",
        "//platform/base:debug_switches",
        "//third_party:abseil",
    ],
)

cc_test(
    name = "host_machine_test",
    srcs = ["host_machine_test.cc"],
    deps = [
        ":host_machine",
        "//third_party:gtest_main",
    ],
)

cc_library(
    name = "mapping",
    srcs = ["mapping.cc"],
    hdrs = ["mapping.h"],
    deps = [
        "//platform/base:arithmetic",
        "//platform/base:status_macros",
        "//third_party:abseil",
    ],
)

cc_library(
    name = "thread",
    srcs = ["thread.cc"],
    hdrs = ["thread.h"],
    deps = ["//third_party:abseil"],
)

cc_test(
    name = "thread_test",
    srcs = ["thread_test.cc"],
    deps = [
        ":thread",
        "//third_party:gtest_main",
    ],
)
