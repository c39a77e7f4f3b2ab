load("@rules_cc//cc:defs.bzl", "cc_library", "cc_test")
load("//bif_library:embed.bzl", "embedded_file")

package(default_visibility = ["//isa_backend:__subpackages__"])

cc_library(
    name = "signature",
    srcs = ["signature.cc"],
    hdrs = ["signature.h"],
    deps = ["@llvm"],
)

cc_library(
    name = "x86_operations",
    hdrs = ["x86_operations.h"],
    deps = ["@llvm"],
)

cc_library(
    name = "rules",
    srcs = ["rules.cc"],
    hdrs = ["rules.h"],
    deps = [
        ":signature",
        "//isa_backend/abi:target_info",
        "//third_party:abseil",
        "@llvm",
    ],
)

cc_library(
    name = "library",
    srcs = ["library.cc"],
    hdrs = ["library.h"],
    visibility = ["//visibility:private"],
    deps = [
        ":signature",
        "//bif_library",
        "//isa_backend/ir:address_space",
        "@llvm",
    ],
)

cc_library(
    name = "features",
    hdrs = ["features.h"],
)

cc_library(
    name = "rounding",
    hdrs = ["rounding.h"],
    visibility = [":__subpackages__"],
)

cc_library(
    name = "conversion",
    srcs = ["conversion.cc"],
    hdrs = ["conversion.h"],
    deps = [
        ":rounding",
        ":signature",
        "@llvm",
    ],
)

cc_library(
    name = "generic_tags",
    srcs = ["generic_tags.cc"],
    hdrs = ["generic_tags.h"],
    deps = [
        "//isa_backend/ir:address_space",
        "@llvm",
    ],
)

cc_library(
    name = "linker",
    srcs = [
        "emit.cc",
        "emit.h",
        "implementation.cc",
        "implementation.h",
        "linker.cc",
        "long_long.cc",
        "long_long.h",
        "merge_sincos.cc",
        "merge_sincos.h",
    ],
    hdrs = ["linker.h"],
    deps = [
        ":call_undefined",
        ":conversion",
        ":generic_tags",
        ":library",
        ":rules",
        ":signature",
        ":x86_operations",
        "//isa_backend/abi:target_info",
        "//isa_backend/frontend:group_scratch",
        "//isa_backend/ir:address_space",
        "//isa_backend/ir:element_count",
        "//isa_backend/ir:opaque",
        "//isa_backend/ir:primitives",
        "//third_party:abseil",
        "@llvm",
    ],
)

cc_library(
    name = "printf",
    srcs = ["printf.cc"],
    hdrs = ["printf.h"],
    deps = [
        "//isa_backend/abi:printf_buffer",
        "//isa_backend/frontend:location",
        "//isa_backend/ir:address_space",
        "//platform/base:status_macros",
        "//third_party:abseil",
        "@llvm",
    ],
)

embedded_file(
    name = "opencl_c",
    testonly = True,
    src = "@llvm//:resources/opencl-c.h",
    function = "OpenClC",
    visibility = ["//visibility:private"],
)

cc_library(
    name = "call_undefined",
    hdrs = ["call_undefined.h"],
    deps = ["@llvm"],
)

cc_test(
    name = "linker_test",
    srcs = ["linker_test.cc"],
    deps = [
        ":linker",
        ":opencl_c",
        ":rules",
        ":x86_operations",
        "//isa_backend/frontend:parse",
        "//isa_backend/frontend:test_target",
        "//isa_backend/ir:primitives",
        "//third_party:abseil",
        "//third_party:gtest_main",
        "@llvm",
    ],
)

cc_test(
    name = "library_test",
    srcs = [
        "conversion_test.cc",
        "integer_test.cc",
        "math_test.cc",
        "printf_test.cc",
        "soft_double_test.cc",
        "vector_test.cc",
    ],
    deps = [
        "//isa_backend/abi:printf_buffer",
        "//isa_backend/builtins/testing:expect_exact",
        "//isa_backend/builtins/testing:host_program",
        "//isa_backend/builtins/testing:numbers",
        "//third_party:abseil",
        "//third_party:gtest_main",
    ],
)
