load("@rules_cc//cc:defs.bzl", "cc_library")

package(
    default_testonly = True,
    default_visibility = ["//isa_backend/builtins:__pkg__"],
)

cc_library(
    name = "numbers",
    srcs = ["numbers.cc"],
    hdrs = ["numbers.h"],
    deps = [
        "//isa_backend/builtins:rounding",
        "//third_party:abseil",
        "@llvm",
    ],
)

cc_library(
    name = "host_program",
    srcs = ["host_program.cc"],
    hdrs = ["host_program.h"],
    deps = [
        ":numbers",
        "//isa_backend/abi:target_info",
        "//isa_backend/builtins:linker",
        "//isa_backend/builtins:printf",
        "//isa_backend/builtins:x86_operations",
        "//isa_backend/frontend:parse",
        "//isa_backend/frontend:test_target",
        "//isa_backend/transforms:emulate_doubles",
        "//isa_backend/transforms:inline_calls",
        "//isa_backend/transforms:pipeline",
        "//third_party:abseil",
        "@llvm",
    ],
)

cc_library(
    name = "expect_exact",
    hdrs = ["expect_exact.h"],
    deps = [
        ":host_program",
        "//third_party:gtest",
    ],
)
