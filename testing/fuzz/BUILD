load("@rules_cc//cc:defs.bzl", "cc_library")
load("//testing:icd_test.bzl", "icd_test")

cc_library(
    name = "reference",
    srcs = ["reference.cc"],
    hdrs = ["reference.h"],
)

cc_library(
    name = "expressions",
    srcs = ["expressions.cc"],
    hdrs = ["expressions.h"],
    deps = [
        ":reference",
        "//third_party:abseil",
    ],
)

cc_library(
    name = "generator",
    srcs = ["generator.cc"],
    hdrs = ["generator.h"],
    visibility = ["//testing:__subpackages__"],
    deps = [
        ":expressions",
        ":reference",
        "//third_party:abseil",
    ],
)

cc_library(
    name = "suite",
    testonly = True,
    srcs = ["fuzz_test.cc"],
    visibility = ["//testing:__subpackages__"],
    deps = [
        ":generator",
        "//testing/device:fixture",
        "//third_party:abseil",
        "//third_party:gtest_main",
    ],
    alwayslink = True,
)

[
    icd_test(
        name = name + "_test",
        env = {
            "FUZZ_SEEDS": seeds,
            "HEDDLE_DEBUG": switches,
        },
        deps = [":suite"],
    )
    for name, seeds, switches in [
        ("cpu", "0:60", ""),
        ("cpu_exact", "60:100", "variants=exact,parts=4"),
        ("cpu_one_lane", "190:210", "variants=exact,tuning=2"),
        ("cpu_other_vectors", "210:250", "variants=exact,tuning=3"),
        ("cpu_more_lanes", "250:280", "variants=exact,tuning=4"),
        ("cpu_general", "100:130", "variants=general"),
        ("x86-64-v3", "130:160", "cpu=x86-64-v3,parts=2"),
        ("x86-64-v2", "160:190", "cpu=x86-64-v2,variants=exact"),
    ]
]

# Each width and each tier of variants on several generations, and spills.
[
    icd_test(
        name = name + "_test",
        env = {
            "FUZZ_SEEDS": seeds,
            "HEDDLE_DEBUG": switches,
            "HEDDLE_DEVICES": "sim:" + name.split("_")[0],
        },
        deps = [":suite"],
    )
    for name, seeds, switches in [
        ("skl", "0:25", ""),
        ("skl_general", "25:45", "variants=general,simd=8"),
        ("tgllp", "45:70", "variants=exact"),
        ("tgllp_spills", "70:90", "variants=general,simd=32,registers=48"),
        ("glk", "90:100", "simd=16"),
        ("ivb", "100:120", ""),
        ("hsw_spills", "120:130", "variants=general,simd=32,registers=48"),
        ("bdw", "130:140", "variants=general"),
        ("icllp", "140:150", ""),
        ("byt", "150:156", ""),
        ("chv", "156:162", ""),
    ]
]
