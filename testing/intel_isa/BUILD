load("@rules_cc//cc:defs.bzl", "cc_library", "cc_test")

exports_files(["variety.cl"])

cc_library(
    name = "intel_tools",
    testonly = True,
    srcs = ["intel_tools.cc"],
    hdrs = ["intel_tools.h"],
    visibility = ["//testing:__subpackages__"],
    deps = [
        "//gpu_hw:generation",
        "//platform/base:status_macros",
        "//platform/elf:elf_file",
        "//platform/os:files",
        "//third_party:gtest",
    ],
)

cc_test(
    name = "intel_isa_test",
    srcs = ["intel_isa_test.cc"],
    data = ["variety.cl"],
    deps = [
        ":intel_tools",
        "//gpu_hw:product",
        "//isa_backend/gen/isa:printer",
        "//isa_backend/gen/isa:random_instruction",
        "//third_party:gtest_main",
    ],
)

cc_test(
    name = "gen7_test",
    srcs = ["gen7_test.cc"],
    data = [
        "//testing/intel_sim:mesa_client",
        "//tools:heddle-sim",
    ],
    deps = [
        ":intel_tools",
        "//isa_backend/gen/isa:printer",
        "//isa_backend/gen/isa:random_instruction",
        "//third_party:gtest_main",
    ],
)
