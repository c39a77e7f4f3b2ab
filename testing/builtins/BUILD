load("@rules_cc//cc:defs.bzl", "cc_library")
load("//testing:icd_test.bzl", "icd_test")

SPIRV_CHECKS = {
    "atomics": "-O0 -DT=uint -DSUB_GROUP_SIZE=16",
    "sub_groups": "-O0 -DT=int -DSUB_GROUP_SIZE=8",
    "work_groups": "-O2 -DT=float -DSUB_GROUP_SIZE=32",
}

[
    genrule(
        name = name + "_spirv",
        srcs = [
            name + ".cl",
            "check.cl",
        ],
        outs = [name + ".spv"],
        cmd = "$(location @llvm//:bin/clang) --target=spirv64 -cl-std=CL3.0 -w -cl-no-stdinc -include opencl-c.h " +
              "-mllvm --spirv-ext=+SPV_INTEL_subgroups,+SPV_KHR_subgroup_rotate " +
              "%s -c $(location %s.cl) -o $@" % (options, name),
        tools = ["@llvm//:bin/clang"],
    )
    for name, options in SPIRV_CHECKS.items()
]

genrule(
    name = "whole_program_by_heddlec",
    srcs = ["whole_program.cl"],
    outs = ["whole_program_heddlec.spv"],
    cmd = "$(location //tools:heddlec) --device=sm_90 -cl-std=CL3.0 --emit=spirv $< -o $@ && spirv-val $@",
    tools = ["//tools:heddlec"],
)

genrule(
    name = "whole_program_by_llvm_spirv",
    srcs = ["whole_program.cl"],
    outs = ["whole_program_llvm_spirv.spv"],
    cmd = "clang-15 --target=spir64 -cl-std=CL2.0 -O0 -fno-discard-value-names -c -emit-llvm $< -o - | " +
          "llvm-spirv-15 -o $@",
)

cc_library(
    name = "suite",
    testonly = True,
    srcs = glob(["*_test.cc"]),
    data = glob(["*.cl"]) + [name + ".spv" for name in SPIRV_CHECKS] + [
        "whole_program_heddlec.spv",
        "whole_program_llvm_spirv.spv",
    ],
    visibility = ["//testing:__subpackages__"],
    deps = [
        "//platform/os:files",
        "//testing/device:fixture",
        "//third_party:abseil",
        "//third_party:gtest_main",
    ],
    alwayslink = True,
)

icd_test(
    name = "group_builtins_test",
    deps = [":suite"],
)
