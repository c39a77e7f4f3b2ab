load("@rules_cc//cc:defs.bzl", "cc_library", "cc_test")

cc_library(
    name = "cpu",
    srcs = ["cpu_device.cc"],
    hdrs = ["cpu_device.h"],
    visibility = ["//ocl_api/icd:__pkg__"],
    deps = [
        ":cpu_kernel",
        ":cpu_stream",
        ":loaded_object",
        ":transfers",
        "//isa_backend/abi:target_info",
        "//ocl_api/hal",
        "//platform/base:debug_switches",
        "//platform/base:status_macros",
        "//platform/os:host_block",
        "//platform/os:host_machine",
        "//platform/task:pool",
        "//third_party:abseil",
    ],
)

cc_library(
    name = "cpu_kernel",
    srcs = ["cpu_kernel.cc"],
    hdrs = ["cpu_kernel.h"],
    deps = [
        ":loaded_object",
        ":scratch",
        ":tuning",
        "//ocl_api/hal",
        "//platform/base:arithmetic",
        "//platform/os:clock",
        "//platform/os:float_environment",
        "//platform/os:thread",
        "//platform/task:pool",
        "//third_party:abseil",
    ],
)

cc_library(
    name = "cpu_stream",
    srcs = ["cpu_stream.cc"],
    hdrs = ["cpu_stream.h"],
    deps = [
        ":cpu_kernel",
        ":transfers",
        ":tuning",
        "//ocl_api/hal",
        "//platform/os:clock",
        "//platform/task:pool",
        "//third_party:abseil",
    ],
)

cc_library(
    name = "loaded_object",
    srcs = ["loaded_object.cc"],
    hdrs = ["loaded_object.h"],
    deps = [
        "//isa_backend/abi:cpu_entry",
        "//platform/base:arithmetic",
        "//platform/base:status_macros",
        "//platform/os:mapping",
        "//third_party:abseil",
        "@llvm",
    ],
)

cc_library(
    name = "scratch",
    srcs = ["scratch.cc"],
    hdrs = ["scratch.h"],
    deps = [
        "//isa_backend/abi:kernel_abi",
        "//platform/base:arithmetic",
        "//platform/os:host_block",
        "//platform/os:mapping",
    ],
)

cc_library(
    name = "tuning",
    hdrs = ["tuning.h"],
)

cc_library(
    name = "transfers",
    srcs = ["transfers.cc"],
    hdrs = ["transfers.h"],
    visibility = ["//ocl_api/devices:__subpackages__"],
    deps = [
        ":tuning",
        "//ocl_api/hal",
        "//platform/base:arithmetic",
        "//platform/os:mapping",
        "//platform/task:pool",
    ],
)

cc_test(
    name = "transfers_test",
    srcs = ["transfers_test.cc"],
    deps = [
        ":transfers",
        "//third_party:gtest_main",
    ],
)

cc_test(
    name = "cpu_device_test",
    srcs = ["cpu_device_test.cc"],
    data = ["test_kernel.o"],
    deps = [
        ":cpu",
        "//platform/os:files",
        "//third_party:gtest_main",
    ],
)

genrule(
    name = "test_kernel",
    testonly = True,
    srcs = ["test_kernel.cl"],
    outs = ["test_kernel.o"],
    cmd = "$(location @llvm//:bin/clang) -O2 -fPIC -c $< -o $@",
    tools = ["@llvm//:bin/clang"],
)
