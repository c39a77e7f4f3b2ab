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
        ("cpu_general", "100:130", "variants=general"),
        ("x86-64-v3", "130:160", "cpu=x86-64-v3,parts=2"),
        ("x86-64-v2", "160:190", "cpu=x86-64-v2,variants=exact"),
    ]
]
