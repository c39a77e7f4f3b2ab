load("@rules_cc//cc:defs.bzl", "cc_library", "cc_test")
load("//bif_library:embed.bzl", "embedded_file")

package(default_visibility = ["//isa_backend:__subpackages__"])

cc_library(
    name = "source",
    hdrs = ["source.h"],
)

cc_library(
    name = "options",
    srcs = ["options.cc"],
    hdrs = ["options.h"],
    deps = [
        "//isa_backend/abi:target_info",
        "//platform/base:status_macros",
        "//third_party:abseil",
    ],
)

cc_library(
    name = "large_stack",
    srcs = ["large_stack.cc"],
    hdrs = ["large_stack.h"],
    deps = [
        "//third_party:abseil",
        "@llvm",
    ],
)

cc_library(
    name = "location",
    hdrs = ["location.h"],
    deps = ["@llvm"],
)

cc_library(
    name = "group_scratch",
    hdrs = ["group_scratch.h"],
    deps = [
        "//isa_backend/ir:address_space",
        "@llvm",
    ],
)

embedded_file(
    name = "opencl_c_base",
    src = "@llvm//:resources/opencl-c-base.h",
    function = "OpenClCBase",
    visibility = ["//visibility:private"],
)

cc_library(
    name = "parse",
    srcs = [
        "builtin_declarations.cc",
        "builtin_declarations.h",
        "clang_arguments.cc",
        "clang_arguments.h",
        "parse.cc",
        "ptx_constraints.cc",
        "ptx_constraints.h",
    ],
    hdrs = ["parse.h"],
    deps = [
        ":apply_options",
        ":large_stack",
        ":location",
        ":opencl_c_base",
        ":options",
        ":source",
        "//isa_backend/abi:limits",
        "//isa_backend/abi:target_info",
        "//third_party:abseil",
        "@llvm",
        "@llvm//:clang",
    ],
)

cc_library(
    name = "resource_use",
    srcs = ["resource_use.cc"],
    hdrs = ["resource_use.h"],
    visibility = ["//visibility:private"],
    deps = [
        ":group_scratch",
        ":program_variables",
        "//isa_backend/ir:address_space",
        "@llvm",
    ],
)

cc_library(
    name = "kernels",
    srcs = ["kernels.cc"],
    hdrs = ["kernels.h"],
    deps = [
        ":location",
        ":resource_use",
        "//isa_backend/abi:image",
        "//isa_backend/abi:kernel_abi",
        "//isa_backend/abi:target_info",
        "//isa_backend/ir:address_space",
        "//isa_backend/ir:opaque",
        "//isa_backend/ir:type_name",
        "//platform/base:arithmetic",
        "//platform/base:status_macros",
        "//third_party:abseil",
        "@llvm",
    ],
)

cc_library(
    name = "test_target",
    testonly = True,
    hdrs = ["test_target.h"],
    deps = [
        "//isa_backend/abi:target_info",
        "//isa_backend/builtins:features",
    ],
)

cc_library(
    name = "program_variables",
    srcs = ["program_variables.cc"],
    hdrs = ["program_variables.h"],
    deps = [
        "//isa_backend/abi:implicit_arguments",
        "//isa_backend/abi:limits",
        "//isa_backend/abi:program_binary",
        "//isa_backend/ir:address_space",
        "//isa_backend/ir:initial_value",
        "//isa_backend/ir:pointer_width",
        "//platform/base:status_macros",
        "//third_party:abseil",
        "@llvm",
    ],
)

cc_library(
    name = "apply_options",
    srcs = ["apply_options.cc"],
    hdrs = ["apply_options.h"],
    deps = [
        ":kernels",
        ":options",
        "@llvm",
    ],
)

cc_library(
    name = "check_limits",
    srcs = ["check_limits.cc"],
    hdrs = ["check_limits.h"],
    deps = [
        ":location",
        ":resource_use",
        "//isa_backend/abi:kernel_abi",
        "//isa_backend/abi:limits",
        "//isa_backend/abi:target_info",
        "//platform/base:status_macros",
        "//third_party:abseil",
        "@llvm",
    ],
)

cc_test(
    name = "frontend_test",
    srcs = ["frontend_test.cc"],
    deps = [
        ":kernels",
        ":parse",
        ":test_target",
        "//third_party:gtest_main",
        "@llvm",
    ],
)
