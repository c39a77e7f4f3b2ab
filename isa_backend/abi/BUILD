load("@rules_cc//cc:defs.bzl", "cc_library", "cc_test")

package(default_visibility = [
    "//isa_backend:__subpackages__",
    "//ocl_api:__subpackages__",
    "//testing:__subpackages__",
    "//tools:__subpackages__",
])

cc_library(
    name = "target_info",
    hdrs = ["target_info.h"],
)

cc_library(
    name = "kernel_abi",
    hdrs = ["kernel_abi.h"],
)

cc_library(
    name = "image",
    hdrs = ["image.h"],
)

cc_library(
    name = "kernel_code",
    hdrs = ["kernel_code.h"],
    deps = [":kernel_abi"],
)

cc_library(
    name = "cpu_entry",
    hdrs = ["cpu_entry.h"],
)

cc_library(
    name = "program_binary",
    hdrs = ["program_binary.h"],
    deps = [
        ":kernel_abi",
        ":kernel_code",
        ":target_info",
    ],
)

cc_library(
    name = "printf_buffer",
    hdrs = ["printf_buffer.h"],
)

cc_library(
    name = "record_stream",
    hdrs = ["record_stream.h"],
)

cc_library(
    name = "records",
    hdrs = ["records.h"],
    deps = [
        ":program_binary",
        ":record_stream",
    ],
)

cc_library(
    name = "container",
    srcs = ["container.cc"],
    hdrs = ["container.h"],
    deps = [
        ":image",
        ":limits",
        ":program_binary",
        ":records",
        "//platform/base:status_macros",
        "//platform/elf:elf_file",
        "//third_party:abseil",
        "//third_party:zlib",
    ],
)

cc_library(
    name = "printf_decoder",
    srcs = ["printf_decoder.cc"],
    hdrs = ["printf_decoder.h"],
    deps = [
        ":printf_buffer",
        "//platform/base:arithmetic",
        "//third_party:abseil",
    ],
)

cc_library(
    name = "implicit_arguments",
    hdrs = ["implicit_arguments.h"],
    deps = [
        ":kernel_abi",
        "//platform/base:arithmetic",
    ],
)

cc_library(
    name = "limits",
    hdrs = ["limits.h"],
)

cc_test(
    name = "record_stream_test",
    srcs = ["record_stream_test.cc"],
    deps = [
        ":record_stream",
        "//third_party:gtest_main",
    ],
)

cc_test(
    name = "container_test",
    srcs = ["container_test.cc"],
    deps = [
        ":container",
        "//platform/elf:elf_file",
        "//third_party:gtest_main",
    ],
)

cc_test(
    name = "printf_decoder_test",
    srcs = ["printf_decoder_test.cc"],
    deps = [
        ":printf_buffer",
        ":printf_decoder",
        "//third_party:gtest_main",
    ],
)

cc_library(
    name = "gen_kernel",
    srcs = ["gen_kernel.cc"],
    hdrs = ["gen_kernel.h"],
    deps = [
        ":record_stream",
        "//third_party:abseil",
    ],
)

cc_library(
    name = "cuda_entry",
    hdrs = ["cuda_entry.h"],
    deps = [
        ":kernel_abi",
        "//third_party:abseil",
    ],
)
