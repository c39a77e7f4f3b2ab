load("@rules_cc//cc:defs.bzl", "cc_library", "cc_test")

cc_library(
    name = "logging_context",
    srcs = ["logging_context.cc"],
    hdrs = ["logging_context.h"],
    deps = ["@llvm"],
)

cc_library(
    name = "compiler",
    srcs = [
        "build.cc",
        "generate.cc",
    ],
    hdrs = [
        "compiler.h",
        "explain.h",
    ],
    visibility = [
        "//ocl_api:__pkg__",
        "//ocl_api/core:__pkg__",
        "//ocl_api/entry:__pkg__",
        "//ocl_api/icd:__pkg__",
        "//testing:__subpackages__",
        "//tools:__subpackages__",
    ],
    deps = [
        ":logging_context",
        "//isa_backend/abi:implicit_arguments",
        "//isa_backend/abi:kernel_code",
        "//isa_backend/abi:program_binary",
        "//isa_backend/abi:target_info",
        "//isa_backend/builtins:linker",
        "//isa_backend/builtins:printf",
        "//isa_backend/builtins:rules",
        "//isa_backend/cpu:backend",
        "//isa_backend/cpu:targets",
        "//isa_backend/frontend:apply_options",
        "//isa_backend/frontend:check_limits",
        "//isa_backend/frontend:kernels",
        "//isa_backend/frontend:large_stack",
        "//isa_backend/frontend:location",
        "//isa_backend/frontend:options",
        "//isa_backend/frontend:parse",
        "//isa_backend/frontend:program_variables",
        "//isa_backend/frontend:source",
        "//isa_backend/gen:backend",
        "//isa_backend/gen:targets",
        "//isa_backend/ir:pointer_width",
        "//isa_backend/ir:remarks",
        "//isa_backend/nvptx:backend",
        "//isa_backend/nvptx:targets",
        "//isa_backend/spirv:binary",
        "//isa_backend/spirv:reader",
        "//isa_backend/transforms:extract_kernel",
        "//isa_backend/transforms:widen_pointers",
        "//platform/base:debug_switches",
        "//platform/base:status_macros",
        "//platform/base:version",
        "//third_party:abseil",
        "@llvm",
    ],
)

cc_test(
    name = "compiler_test",
    size = "small",
    srcs = ["compiler_test.cc"],
    deps = [
        ":compiler",
        "//isa_backend/abi:limits",
        "//third_party:abseil",
        "//third_party:gtest_main",
    ],
)
