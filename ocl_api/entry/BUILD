load("@rules_cc//cc:defs.bzl", "cc_library", "cc_test")

cc_library(
    name = "api",
    hdrs = ["api.h"],
    deps = ["//ocl_api/core:object"],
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
    name = "extensions",
    srcs = ["extensions.cc"],
    hdrs = ["extensions.h"],
    deps = [
        ":info_reply",
        "//isa_backend/spirv:binary",
        "//ocl_api/core:platform",
        "//third_party:abseil",
        "//third_party:opencl_headers",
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
    name = "memory_flags",
    srcs = ["memory_flags.cc"],
    hdrs = ["memory_flags.h"],
    deps = [
        ":api",
        "//ocl_api/core:mem_object",
    ],
)

cc_library(
    name = "pointer_commands",
    srcs = ["pointer_commands.cc"],
    hdrs = ["pointer_commands.h"],
    deps = [
        ":api",
        ":enqueue",
        ":transfer_commands",
        "//ocl_api/core:migration",
    ],
)

cc_library(
    name = "property_list",
    hdrs = ["property_list.h"],
)

cc_library(
    name = "transfer_commands",
    srcs = ["transfer_commands.cc"],
    hdrs = ["transfer_commands.h"],
    deps = [
        ":api",
        ":enqueue",
        "//ocl_api/core:mem_object",
    ],
)

cc_library(
    name = "entry",
    srcs = [
        "buffer_transfers.cc",
        "context.cc",
        "device_info.cc",
        "dispatch.cc",
        "event.cc",
        "image.cc",
        "image_transfers.cc",
        "kernel.cc",
        "kernel_info.cc",
        "launch.cc",
        "mem_object.cc",
        "platform.cc",
        "program.cc",
        "program_info.cc",
        "queue.cc",
        "sampler.cc",
        "svm.cc",
        "unsupported.cc",
        "usm.cc",
    ],
    hdrs = [
        "dispatch.h",
        "platform.h",
    ],
    visibility = ["//ocl_api/icd:__pkg__"],
    deps = [
        ":api",
        ":device_list",
        ":enqueue",
        ":extensions",
        ":identity",
        ":info_reply",
        ":memory_flags",
        ":pointer_commands",
        ":property_list",
        ":transfer_commands",
        "//isa_backend/abi:container",
        "//isa_backend/compiler",
        "//isa_backend/spirv:binary",
        "//ocl_api/core:context",
        "//ocl_api/core:image_format",
        "//ocl_api/core:kernel",
        "//ocl_api/core:launch_command",
        "//ocl_api/core:local_size",
        "//ocl_api/core:mem_object",
        "//ocl_api/core:platform",
        "//ocl_api/core:printf_output",
        "//ocl_api/core:program",
        "//ocl_api/core:queue",
        "//ocl_api/core:regions",
        "//ocl_api/core:sampler",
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
