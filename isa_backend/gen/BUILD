load("@rules_cc//cc:defs.bzl", "cc_library")

package(default_visibility = [
    "//isa_backend/compiler:__pkg__",
    "//testing:__subpackages__",
    "//tools:__subpackages__",
])

cc_library(
    name = "backend",
    srcs = ["backend.cc"],
    hdrs = ["backend.h"],
    deps = [
        ":explain",
        ":listing",
        ":targets",
        "//gpu_hw:product",
        "//isa_backend/abi:kernel_code",
        "//isa_backend/gen/lowering:lower",
        "//isa_backend/gen/machine:allocate",
        "//isa_backend/gen/machine:coalesce",
        "//isa_backend/gen/machine:dead_code",
        "//isa_backend/gen/machine:emit",
        "//isa_backend/gen/machine:lifetimes",
        "//isa_backend/gen/machine:push_literals",
        "//isa_backend/gen/machine:schedule",
        "//isa_backend/gen/machine:validate",
        "//isa_backend/gen/select",
        "//isa_backend/transforms:output_options",
        "//isa_backend/transforms:pipeline",
        "//platform/base:arithmetic",
        "//platform/base:status_macros",
        "//third_party:abseil",
        "@llvm",
    ],
)

cc_library(
    name = "explain",
    srcs = ["explain.cc"],
    hdrs = ["explain.h"],
    deps = [
        "//isa_backend/gen/machine:allocate",
        "//isa_backend/gen/select",
        "//isa_backend/ir:remarks",
        "//third_party:abseil",
    ],
)

cc_library(
    name = "listing",
    srcs = ["listing.cc"],
    hdrs = ["listing.h"],
    deps = [
        "//gpu_hw:generation",
        "//isa_backend/abi:gen_kernel",
        "//isa_backend/abi:kernel_code",
        "//isa_backend/gen/isa:decoder",
        "//isa_backend/gen/isa:instruction",
        "//isa_backend/gen/isa:printer",
        "//platform/base:status_macros",
        "//third_party:abseil",
    ],
)

cc_library(
    name = "targets",
    srcs = ["targets.cc"],
    hdrs = ["targets.h"],
    deps = [
        "//gpu_hw:product",
        "//isa_backend/abi:target_info",
        "//isa_backend/builtins:features",
    ],
)

cc_library(
    name = "zebin",
    srcs = ["zebin.cc"],
    hdrs = ["zebin.h"],
    deps = [
        ":zebin_data",
        "//gpu_hw:generation",
        "//isa_backend/abi:gen_kernel",
        "//isa_backend/abi:image",
        "//isa_backend/abi:kernel_code",
        "//isa_backend/abi:program_binary",
        "//platform/base:arithmetic",
        "//platform/base:status_macros",
        "//platform/elf:elf_file",
        "//third_party:abseil",
    ],
)

cc_library(
    name = "zebin_data",
    srcs = ["zebin_data.cc"],
    hdrs = ["zebin_data.h"],
    deps = [
        "//gpu_hw:generation",
        "//isa_backend/abi:gen_kernel",
        "//isa_backend/abi:implicit_arguments",
        "//isa_backend/abi:program_binary",
        "//isa_backend/gen/isa:encoder",
        "//platform/base:arithmetic",
        "//platform/base:status_macros",
        "//platform/elf:elf_file",
        "//third_party:abseil",
    ],
)
