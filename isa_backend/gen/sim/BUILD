load("@rules_cc//cc:defs.bzl", "cc_library", "cc_test")

# Registers and memory are bytes that instructions view as any type, and the hardware's integers wrap.
AS_HARDWARE = [
    "-fno-strict-aliasing",
    "-fwrapv",
    "-fno-math-errno",
    "-ffp-contract=off",
]

cc_library(
    name = "compression_state",
    srcs = ["compression_state.cc"],
    hdrs = ["compression_state.h"],
)

cc_library(
    name = "address_space",
    srcs = ["address_space.cc"],
    hdrs = ["address_space.h"],
    deps = [
        "//platform/base:status_macros",
        "//third_party:abseil",
    ],
)

cc_library(
    name = "thread",
    srcs = [
        "registers.cc",
        "scoreboard.cc",
    ],
    hdrs = [
        "action.h",
        "registers.h",
        "scoreboard.h",
        "thread.h",
    ],
    copts = AS_HARDWARE,
    deps = [
        "//gpu_hw:generation",
        "//isa_backend/gen/isa:instruction",
        "//third_party:abseil",
    ],
)

cc_library(
    name = "arithmetic",
    srcs = [
        "arithmetic.cc",
        "conversions.cc",
        "conversions.h",
        "operand_access.cc",
        "operand_access.h",
        "operations.cc",
        "operations.h",
    ],
    copts = AS_HARDWARE,
    deps = [
        ":thread",
        "//platform/base:status_macros",
        "//platform/os:float_environment",
    ],
)

cc_library(
    name = "image",
    srcs = ["image.cc"],
    hdrs = ["image.h"],
    deps = [
        ":thread",
        "//gpu_hw:layouts",
        "//gpu_hw:surface_format",
        "//platform/base:arithmetic",
    ],
)

cc_library(
    name = "execution_unit",
    srcs = [
        "branches.cc",
        "data_port.cc",
        "execution_unit.cc",
        "image_port.cc",
        "kernel.cc",
        "sampler.cc",
        "send.cc",
        "surfaces.cc",
        "synchronization.cc",
    ],
    hdrs = [
        "execution_unit.h",
        "kernel.h",
        "launch.h",
        "shared_functions.h",
        "surfaces.h",
    ],
    copts = AS_HARDWARE,
    deps = [
        ":address_space",
        ":arithmetic",
        ":compression_state",
        ":image",
        ":thread",
        "//gpu_hw:layouts",
        "//gpu_hw:product",
        "//isa_backend/gen/isa:decoder",
        "//isa_backend/gen/isa:messages",
        "//isa_backend/gen/isa:printer",
        "//isa_backend/gen/isa:validator",
        "//platform/base:arithmetic",
        "//platform/drm:i915",
        "//platform/os:float_environment",
    ],
)

cc_library(
    name = "options",
    srcs = ["options.cc"],
    hdrs = ["options.h"],
    deps = ["//third_party:abseil"],
)

cc_library(
    name = "command_streamer",
    srcs = [
        "command_registers.cc",
        "command_streamer.cc",
        "dispatcher.cc",
        "work_group.cc",
        "work_group.h",
    ],
    hdrs = [
        "command_registers.h",
        "command_streamer.h",
        "dispatcher.h",
    ],
    copts = AS_HARDWARE,
    deps = [
        ":execution_unit",
        ":options",
        "//platform/os:clock",
        "//platform/task:pool",
    ],
)

cc_library(
    name = "simulated_i915",
    srcs = [
        "gem_objects.cc",
        "gem_objects.h",
        "simulated_i915.cc",
        "submission.cc",
        "submission.h",
    ],
    hdrs = ["simulated_i915.h"],
    visibility = [
        "//isa_backend/gen:__subpackages__",
        "//ocl_api:__subpackages__",
        "//testing:__subpackages__",
        "//tools/sim:__pkg__",
    ],
    deps = [
        ":command_streamer",
        ":compression_state",
        "//platform/drm:i915",
        "//platform/os:mapping",
    ],
)

cc_library(
    name = "test_gpu",
    testonly = True,
    srcs = ["test_gpu.cc"],
    hdrs = ["test_gpu.h"],
    deps = [
        ":simulated_i915",
        "//gpu_hw:layouts",
        "//isa_backend/gen/isa:assembler",
        "//third_party:gtest",
    ],
)

[cc_test(
    name = name,
    srcs = [name + ".cc"],
    deps = [
        ":test_gpu",
        "//third_party:gtest_main",
    ],
) for name in [
    "execution_test",
    "refusal_test",
]]
