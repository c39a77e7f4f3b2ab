load("@rules_cc//cc:defs.bzl", "cc_library")
load("//testing:icd_test.bzl", "icd_test")

exports_files(glob(["*/*.bin"]))

# The environment says which device runs the binaries.
cc_library(
    name = "suite",
    testonly = True,
    srcs = ["released_binaries_test.cc"],
    data = glob(["*/*.bin"]) + ["//tools:heddlec"],
    visibility = ["//testing:__subpackages__"],
    deps = [
        "//platform/os:files",
        "//testing:shell",
        "//testing/device:fixture",
        "//third_party:gtest_main",
    ],
    alwayslink = True,
)

# Both the stored code and code from the stored IR.
[
    icd_test(
        name = name + "_test",
        args = ["--gtest_filter=" + tests],
        env = env,
        deps = [":suite"],
    )
    for name, tests, env in [
        ("host", "*.Cpu*:*.Heddlec*", {}),
        ("x86-64-v2", "*.Cpu*", {"HEDDLE_DEBUG": "cpu=x86-64-v2"}),
        ("skl", "*.Intel*:*.Edited*", {"HEDDLE_DEVICES": "sim:skl"}),
        ("tgllp", "*.Intel*", {"HEDDLE_DEVICES": "sim:tgllp"}),
        ("ivb", "*.Gen7*:*.IvyBridge*", {"HEDDLE_DEVICES": "sim:ivb"}),
        ("hsw", "*.Gen7*", {"HEDDLE_DEVICES": "sim:hsw"}),
    ]
]

icd_test(
    name = "nvidia_test",
    args = ["--gtest_filter=*.Nvidia*"],
    env = {"HEDDLE_DEVICES": "nvidia"},
    tags = ["manual"],
    visibility = ["//testing/nvidia:__pkg__"],
    deps = [":suite"],
)
