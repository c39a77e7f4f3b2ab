load("@rules_cc//cc:defs.bzl", "cc_library", "cc_test")

cc_library(
    name = "api",
    hdrs = ["api.h"],
    deps = ["//ocl_api/core:object"],
)

cc_library(
    name = "box",
    srcs = ["box.cc"],
    hdrs = ["box.h"],
    deps = [
        "//isa_backend/abi:kernel_abi",
        "//ocl_api/core:residency",
        "//third_party:abseil",
    ],
)

cc_test(
    name = "box_test",
    srcs = ["box_test.cc"],
    deps = [
        ":box",
        "//third_party:gtest_main",
    ],
)

cc_library(
    name = "device_list",
    hdrs = ["device_list.h"],
    deps = [
        ":api",
        "//ocl_api/core:platform",
    ],
)

cc_library(
    name = "enqueue",
    srcs = ["enqueue.cc"],
    hdrs = ["enqueue.h"],
    deps = [
        ":api",
        "//ocl_api/core:queue",
    ],
)

cc_library(
    name = "identity",
    hdrs = ["identity.h"],
    deps = [
        "//platform/base:version",
        "//third_party:opencl_headers",
    ],
)

cc_library(
    name = "info_reply",
    srcs = ["info_reply.cc"],
    hdrs = ["info_reply.h"],
    deps = [
        "//ocl_api/core:platform",
        "//third_party:opencl_headers",
    ],
)

cc_library(
    name = "property_list",
    hdrs = ["property_list.h"],
)

cc_library(
    name = "entry",
    srcs = [
        "buffer.cc",
        "context.cc",
        "device_info.cc",
        "dispatch.cc",
        "event.cc",
        "kernel.cc",
        "kernel_info.cc",
        "launch.cc",
        "platform.cc",
        "program.cc",
        "program_info.cc",
        "queue.cc",
        "transfer.cc",
        "unsupported.cc",
    ],
    hdrs = [
        "dispatch.h",
        "platform.h",
    ],
    visibility = ["//ocl_api/icd:__pkg__"],
    deps = [
        ":api",
        ":box",
        ":device_list",
        ":enqueue",
        ":identity",
        ":info_reply",
        ":property_list",
        "//isa_backend/abi:container",
        "//ocl_api/core:buffer",
        "//ocl_api/core:context",
        "//ocl_api/core:kernel",
        "//ocl_api/core:launch_command",
        "//ocl_api/core:local_size",
        "//ocl_api/core:platform",
        "//ocl_api/core:printf_output",
        "//ocl_api/core:program",
        "//ocl_api/core:queue",
        "//platform/base:arithmetic",
        "//platform/os:clock",
        "//third_party:abseil",
        "//third_party:opencl_headers",
    ],
)

cc_test(
    name = "dispatch_test",
    srcs = ["dispatch_test.cc"],
    deps = [
        ":entry",
        "//third_party:gtest_main",
    ],
)
