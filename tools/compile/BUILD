load("@rules_cc//cc:defs.bzl", "cc_library", "cc_test")

package(default_visibility = ["//tools:__pkg__"])

cc_library(
    name = "command_line",
    srcs = ["command_line.cc"],
    hdrs = ["command_line.h"],
    deps = [
        "//platform/base:status_macros",
        "//third_party:abseil",
        "//tools:build_option",
    ],
)

cc_test(
    name = "command_line_test",
    srcs = ["command_line_test.cc"],
    deps = [
        ":command_line",
        "//third_party:gtest_main",
    ],
)

cc_library(
    name = "dependency_file",
    srcs = ["dependency_file.cc"],
    hdrs = ["dependency_file.h"],
    deps = [
        ":command_line",
        "//third_party:abseil",
    ],
)

cc_library(
    name = "explanation",
    srcs = ["explanation.cc"],
    hdrs = ["explanation.h"],
    deps = [
        ":command_line",
        "//isa_backend/abi:image",
        "//isa_backend/abi:program_binary",
        "//isa_backend/abi:target_info",
        "//isa_backend/compiler",
        "//ocl_api/core:assumptions",
        "//platform/base:status_macros",
        "//platform/os:files",
        "//third_party:abseil",
    ],
)

cc_library(
    name = "intel_output",
    srcs = ["intel_output.cc"],
    hdrs = ["intel_output.h"],
    deps = [
        "//gpu_hw:product",
        "//isa_backend/abi:gen_kernel",
        "//isa_backend/abi:program_binary",
        "//isa_backend/abi:target_info",
        "//isa_backend/compiler",
        "//isa_backend/gen:listing",
        "//isa_backend/gen:targets",
        "//isa_backend/gen:zebin",
        "//isa_backend/gen:zebin_data",
        "//isa_backend/gen/isa:assembler",
        "//isa_backend/gen/isa:decoder",
        "//isa_backend/gen/isa:printer",
        "//isa_backend/gen/isa:validator",
        "//platform/base:status_macros",
        "//platform/elf:elf_file",
        "//third_party:abseil",
    ],
)

cc_library(
    name = "ocloc_command_line",
    srcs = ["ocloc_command_line.cc"],
    hdrs = ["ocloc_command_line.h"],
    deps = [
        ":command_line",
        "//gpu_hw:product",
        "//third_party:abseil",
    ],
)

cc_library(
    name = "main",
    srcs = ["main.cc"],
    deps = [
        ":command_line",
        ":dependency_file",
        ":explanation",
        ":intel_output",
        ":ocloc_command_line",
        "//isa_backend/abi:container",
        "//isa_backend/compiler",
        "//isa_backend/spirv/writer",
        "//platform/base:status_macros",
        "//platform/base:version",
        "//platform/os:files",
        "//third_party:abseil",
        "//tools:user_directory",
    ],
)
