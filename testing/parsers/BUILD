load("@rules_cc//cc:defs.bzl", "cc_library")
load(":parser_fuzzer.bzl", "parser_fuzzer")

package(default_testonly = True)

cc_library(
    name = "fuzzer",
    hdrs = ["fuzzer.h"],
)

cc_library(
    name = "libfuzzer_entry",
    srcs = ["libfuzzer_entry.cc"],
    deps = [":fuzzer"],
    alwayslink = True,
)

cc_library(
    name = "mutate_seeds",
    srcs = ["mutate_seeds.cc"],
    deps = [
        ":fuzzer",
        "//platform/os:files",
    ],
)

cc_library(
    name = "generations",
    hdrs = ["generations.h"],
    deps = ["//gpu_hw:generation"],
)

genrule(
    name = "compiled_spirv",
    srcs = ["seeds/kernel.cl"],
    outs = ["kernel.spv"],
    cmd = "$(location @llvm//:bin/clang) --target=spirv64 -O1 -c $< -o $@",
    tools = ["@llvm//:bin/clang"],
)

parser_fuzzer(
    name = "spirv",
    mutations = 400,
    more_seeds = [
        ":kernel.spv",
        "//isa_backend/spirv:sample.spv",
    ],
    deps = ["//isa_backend/compiler"],
)

parser_fuzzer(
    name = "options",
    mutations = 60,
    deps = ["//isa_backend/compiler"],
)

parser_fuzzer(
    name = "container",
    mutations = 3000,
    more_seeds = [
        "//testing/release:format1/cpu_library.bin",
        "//testing/release:format1/skl_edited.bin",
    ],
    deps = [
        "//isa_backend/abi:container",
        "//isa_backend/abi:gen_kernel",
        "//third_party:zlib",
    ],
)

parser_fuzzer(
    name = "printf",
    mutations = 3000,
    deps = [
        "//isa_backend/abi:printf_buffer",
        "//isa_backend/abi:printf_decoder",
    ],
)

parser_fuzzer(
    name = "decoder",
    mutations = 300,
    deps = [
        ":generations",
        "//isa_backend/gen/isa:decoder",
        "//isa_backend/gen/isa:encoder",
        "//isa_backend/gen/isa:printer",
        "//isa_backend/gen/isa:validator",
    ],
)

parser_fuzzer(
    name = "assembler",
    mutations = 300,
    deps = [
        ":generations",
        "//isa_backend/gen/isa:assembler",
        "//isa_backend/gen/isa:decoder",
        "//isa_backend/gen/isa:validator",
    ],
)
