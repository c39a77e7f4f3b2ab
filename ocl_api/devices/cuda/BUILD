load("@rules_cc//cc:defs.bzl", "cc_binary", "cc_library", "cc_test")

cc_library(
    name = "cuda",
    srcs = ["cuda_device.cc"],
    hdrs = ["cuda_device.h"],
    visibility = ["//ocl_api/icd:__pkg__"],
    deps = [
        ":cuda_kernel",
        ":cuda_stream",
        ":engines",
        "//isa_backend/abi:cuda_entry",
        "//isa_backend/abi:target_info",
        "//ocl_api/devices/transfer:registry",
        "//ocl_api/hal",
        "//platform/base:status_macros",
        "//platform/cuda:driver",
        "//platform/os:host_block",
        "//platform/os:host_machine",
        "//third_party:abseil",
    ],
)

cc_library(
    name = "cuda_kernel",
    srcs = ["cuda_kernel.cc"],
    hdrs = ["cuda_kernel.h"],
    deps = [
        ":gpu",
        "//isa_backend/abi:cuda_entry",
        "//ocl_api/hal",
        "//platform/base:status_macros",
        "//third_party:abseil",
    ],
)

cc_library(
    name = "cuda_stream",
    srcs = ["cuda_stream.cc"],
    hdrs = ["cuda_stream.h"],
    deps = [
        ":cuda_kernel",
        ":engines",
        ":timeline",
        "//ocl_api/hal",
        "//platform/os:clock",
        "//platform/os:thread",
        "//platform/task:spin",
    ],
)

cc_library(
    name = "device_transfers",
    srcs = ["device_transfers.cc"],
    hdrs = ["device_transfers.h"],
    deps = [
        ":cuda_kernel",
        ":gpu",
        "//ocl_api/devices/transfer:planner",
        "//ocl_api/hal",
        "//platform/base:status_macros",
        "//third_party:abseil",
    ],
)

cc_library(
    name = "engines",
    hdrs = ["engines.h"],
    deps = [
        ":device_transfers",
        ":gpu",
        ":staging",
    ],
)

cc_library(
    name = "gpu",
    srcs = ["gpu.cc"],
    hdrs = ["gpu.h"],
    deps = [
        "//platform/base:status_macros",
        "//platform/cuda:driver",
        "//platform/os:float_environment",
        "//third_party:abseil",
    ],
)

cc_library(
    name = "staging",
    srcs = ["staging.cc"],
    hdrs = ["staging.h"],
    deps = [
        ":device_transfers",
        ":gpu",
        "//ocl_api/devices/cpu:transfers",
        "//platform/base:status_macros",
        "//third_party:abseil",
    ],
)

cc_test(
    name = "staging_test",
    srcs = ["staging_test.cc"],
    deps = [
        ":staging",
        "//third_party:gtest_main",
    ],
)

cc_library(
    name = "timeline",
    srcs = ["timeline.cc"],
    hdrs = ["timeline.h"],
    deps = [
        ":gpu",
        "//ocl_api/hal",
        "//platform/base:status_macros",
        "//platform/os:clock",
        "//third_party:abseil",
    ],
)

cc_test(
    name = "cuda_device_test",
    srcs = ["cuda_device_test.cc"],
    data = [":fake/libcuda.so.1"],
    deps = [
        ":cuda",
        "//isa_backend/abi:cuda_entry",
        "//third_party:gtest_main",
    ],
)

cc_binary(
    name = "fake/libcuda.so.1",
    testonly = True,
    srcs = ["fake_driver.cc"],
    linkshared = True,
    visibility = ["//testing:__subpackages__"],
    deps = [
        "//isa_backend/abi:cuda_entry",
        "//platform/cuda:api",
    ],
)
