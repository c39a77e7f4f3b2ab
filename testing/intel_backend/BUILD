load("@rules_cc//cc:defs.bzl", "cc_binary", "cc_library", "cc_test")
load("//testing:icd_test.bzl", "icd_test")

# Those that Intel's driver serves.
ZEBIN_DEVICES = [
    "bdw",
    "skl",
    "icllp",
    "tgllp",
]

DEVICES = [
    "ivb",
    "hsw",
] + ZEBIN_DEVICES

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

# Gemini Lake has Gen9's doubles under stricter rules for regions. Software doubles are the same code everywhere.
[
    icd_test(
        name = device + "_test",
        args = ["--gtest_filter=" + tests],
        env = {
            "HEDDLE_DEBUG": switches,
            "HEDDLE_DEVICES": "sim:" + device,
        },
        deps = [":suite"],
    )
    for device, tests, switches in [
        ("ivb", "-*Doubles", ""),
        ("hsw", "-Arithmetic.*", "variants=general"),
        ("bdw", "*", "variants=general"),
        ("skl", "*", ""),
        ("glk", "*Doubles", ""),
        ("icllp", "-Arithmetic.*", ""),
        ("tgllp", "*", ""),
    ]
]

[
    icd_test(
        name = device + "_group_builtins_test",
        args = ["--gtest_filter=" + ("-*atomics_*long:FromSpirv*atomics" if device == "ivb" else "*")],
        env = {"HEDDLE_DEVICES": "sim:" + device},
        deps = ["//testing/builtins:suite"],
    )
    for device in [
        "ivb",
        "skl",
        "tgllp",
    ]
]

[
    icd_test(
        name = device + "_full_piglit_test",
        timeout = "eternal",
        args = ["--gtest_filter=-api.*:custom.*"],
        env = {"HEDDLE_DEVICES": "sim:" + device},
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
        "//platform/os:files",
        "//testing:shell",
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
    for device in ZEBIN_DEVICES
]

cc_library(
    name = "iga",
    testonly = True,
    srcs = ["iga_test.cc"],
    data = [
        "//testing/intel_isa:variety.cl",
        "//testing/piglit:cases",
        "//testing/speed:kernels",
        "//tools:heddlec",
    ],
    deps = [
        "//gpu_hw:product",
        "//isa_backend/abi:container",
        "//isa_backend/abi:gen_kernel",
        "//isa_backend/gen:zebin_data",
        "//isa_backend/gen/isa:decoder",
        "//isa_backend/gen/isa:printer",
        "//platform/base:arithmetic",
        "//platform/elf:elf_file",
        "//platform/os:files",
        "//testing:shell",
        "//testing/intel_isa:intel_tools",
        "//third_party:abseil",
        "//third_party:gtest_main",
    ],
    alwayslink = True,
)

cc_test(
    name = "iga_test",
    env = {"KERNELS": "testing/intel_isa/variety.cl testing/speed/core/[imt]*.cl"},
    deps = [":iga"],
)

cc_test(
    name = "full_iga_test",
    timeout = "eternal",
    env = {
        "KERNELS": " ".join([
            "testing/intel_isa/variety.cl",
            "testing/speed/*/*.cl",
            "testing/piglit/cases/[a-ps]*.cl",
            "/usr/lib/x86_64-linux-gnu/piglit/tests/cl/program/execute/[gils]*[d-r].cl",
        ]),
        "WIDTHS": "8 16 32",
    },
    tags = ["manual"],
    deps = [":iga"],
)
