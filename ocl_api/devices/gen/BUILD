load("@rules_cc//cc:defs.bzl", "cc_library", "cc_test")

cc_library(
    name = "gpu",
    srcs = ["gpu.cc"],
    hdrs = ["gpu.h"],
    deps = [
        "//gpu_hw:product",
        "//platform/base:status_macros",
        "//platform/drm:i915",
        "//platform/os:mapping",
        "//third_party:abseil",
    ],
)

cc_library(
    name = "image_state",
    srcs = ["image_state.cc"],
    hdrs = ["image_state.h"],
    deps = [
        "//gpu_hw:generation",
        "//gpu_hw:layouts",
        "//gpu_hw:surface_format",
        "//isa_backend/abi:image",
        "//isa_backend/abi:kernel_abi",
    ],
)

cc_library(
    name = "batch",
    srcs = [
        "batch.cc",
        "batch_writer.cc",
        "launch_commands.cc",
        "launch_commands.h",
        "launch_state.cc",
        "loaded_kernel.cc",
    ],
    hdrs = [
        "batch.h",
        "batch_writer.h",
        "launch_state.h",
        "loaded_kernel.h",
    ],
    deps = [
        ":gpu",
        ":image_state",
        "//gpu_hw:layouts",
        "//isa_backend/abi:gen_kernel",
        "//ocl_api/hal",
        "//platform/base:arithmetic",
    ],
)

cc_library(
    name = "stream",
    srcs = [
        "gen_stream.cc",
        "timeline.cc",
    ],
    hdrs = [
        "engines.h",
        "gen_stream.h",
        "timeline.h",
    ],
    deps = [
        ":batch",
        "//ocl_api/devices/cpu:transfers",
        "//ocl_api/devices/transfer:planner",
        "//platform/os:clock",
        "//platform/task:pool",
    ],
)

cc_library(
    name = "compression",
    srcs = ["compression.cc"],
    hdrs = ["compression.h"],
    deps = [
        ":stream",
        "//isa_backend/gen/isa:decoder",
        "//isa_backend/gen/isa:instruction",
        "//isa_backend/gen/isa:messages",
    ],
)

cc_library(
    name = "gen",
    srcs = ["gen_device.cc"],
    hdrs = ["gen_device.h"],
    visibility = ["//ocl_api/icd:__pkg__"],
    deps = [
        ":compression",
        ":image_state",
        ":stream",
        "//isa_backend/gen/sim:simulated_i915",
        "//platform/drm:render_nodes",
        "//platform/os:host_machine",
    ],
)

cc_test(
    name = "gen_device_test",
    srcs = ["gen_device_test.cc"],
    deps = [
        ":gen",
        "//isa_backend/gen/isa:assembler",
        "//third_party:gtest_main",
    ],
)
