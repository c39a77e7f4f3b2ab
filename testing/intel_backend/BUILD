load("@rules_cc//cc:defs.bzl", "cc_binary", "cc_library", "cc_test")
load("//testing:icd_test.bzl", "icd_test")

DEVICES = [
    "skl",
    "tgllp",
]

cc_library(
    name = "suite",
    testonly = True,
    srcs = [
        "arithmetic_test.cc",
        "images_test.cc",
        "memory_test.cc",
    ],
    deps = [
        "//testing/device:fixture",
        "//third_party:abseil",
        "//third_party:gtest_main",
    ],
    alwayslink = True,
)

# Gemini Lake has Gen9's doubles under stricter rules for regions.
[
    icd_test(
        name = device + "_test",
        args = ["--gtest_filter=" + tests],
        env = {"HEDDLE_DEVICES": "sim:" + device},
        deps = [":suite"],
    )
    for device, tests in [
        ("skl", "*"),
        ("tgllp", "*"),
        ("glk", "*Doubles"),
    ]
]

# Without the checks that need doubles.
[
    icd_test(
        name = device + "_group_builtins_test",
        args = ["--gtest_filter=-" + (":*double" if device == "tgllp" else "")],
        env = {"HEDDLE_DEVICES": "sim:" + device},
        deps = ["//testing/builtins:suite"],
    )
    for device in DEVICES
]

[
    icd_test(
        name = device + "_full_piglit_test",
        timeout = "eternal",
        args = ["--gtest_filter=-api.*:custom.*"],
        data = ["piglit_%s.txt" % device],
        env = {
            "HEDDLE_DEVICES": "sim:" + device,
            "PIGLIT_EXCEPTIONS": "testing/piglit/exceptions.txt testing/intel_backend/piglit_%s.txt" % device,
        },
        shard_count = 8,
        tags = ["manual"],
        deps = ["//testing/piglit:runner"],
    )
    for device in DEVICES
]

icd_test(
    name = "edited_binary_test",
    srcs = ["edited_binary_test.cc"],
    data = ["//tools:heddlec"],
    env = {"HEDDLE_DEVICES": "sim:skl"},
    deps = [
        "//platform/os:files",
        "//testing:shell",
        "//testing/device:fixture",
        "//third_party:abseil",
        "//third_party:gtest_main",
    ],
)

cc_test(
    name = "heddlec_test",
    srcs = ["heddlec_test.cc"],
    data = [
        "//testing/intel_isa:variety.cl",
        "//tools:heddlec",
    ],
    deps = [
        "//gpu_hw:product",
        "//isa_backend/gen/isa:decoder",
        "//isa_backend/gen/isa:printer",
        "//platform/os:files",
        "//testing:shell",
        "//testing/intel_isa:intel_tools",
        "//third_party:gtest_main",
    ],
)

cc_binary(
    name = "zebin_client",
    testonly = True,
    srcs = ["zebin_test.cc"],
    deps = [
        "//platform/os:files",
        "//testing:shell",
        "//testing/device:fixture",
        "//third_party:abseil",
        "//third_party:gtest_main",
    ],
)

[
    sh_test(
        name = device + "_zebin_test",
        srcs = ["//tools:heddle-sim"],
        args = [
            "--device=" + device,
            "--",
            "$(location :zebin_client)",
        ],
        data = [
            "constants.cl",
            "scale.cl",
            ":zebin_client",
            "//tools:heddlec",
        ],
        env = {
            "OCL_ICD_VENDORS": "/etc/OpenCL/vendors/intel.icd",
            "ZEBIN_DEVICE": device,
        },
    )
    for device in DEVICES
]
