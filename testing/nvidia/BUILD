load("@rules_cc//cc:defs.bzl", "cc_library", "cc_test")
load("//testing:icd_test.bzl", "icd_test")

cc_test(
    name = "ptx_test",
    size = "small",
    srcs = ["ptx_test.cc"],
    deps = [
        "//isa_backend/compiler",
        "//testing/fuzz:generator",
        "//third_party:abseil",
        "//third_party:gtest_main",
    ],
)

cc_library(
    name = "hardware",
    testonly = True,
    srcs = ["hardware_test.cc"],
    deps = [
        "//testing/device:fixture",
        "//third_party:abseil",
        "//third_party:gtest_main",
    ],
    alwayslink = True,
)

# The name, the tests, and their environment. All need a GPU, and some need most of its memory.
ON_GPU = [
    ("hardware", ":hardware", {}),
    ("device", "//testing/device:suite", {}),
    ("mixed", "//testing/device:suite", {"HEDDLE_DEVICES": "nvidia,cpu"}),
    ("builtins", "//testing/builtins:suite", {}),
    ("piglit", "//testing/piglit:runner", {}),
    ("shuffle_gemm", "//testing/clients:shuffle_gemm", {}),
    ("fuzz", "//testing/fuzz:suite", {"FUZZ_SEEDS": "0:100"}),
    ("fuzz_general", "//testing/fuzz:suite", {
        "FUZZ_SEEDS": "100:200",
        "HEDDLE_DEBUG": "variants=general",
    }),
] + [
    ("fuzz_tuning_%d" % tuning, "//testing/fuzz:suite", {
        "FUZZ_SEEDS": "%d:%d" % (200 + 100 * tuning, 300 + 100 * tuning),
        "HEDDLE_DEBUG": "variants=exact,tuning=%d" % tuning,
    })
    for tuning in range(10)
]

[
    icd_test(
        name = name + "_test",
        timeout = "eternal",
        env = dict([("HEDDLE_DEVICES", "nvidia")] + env.items()),
        tags = [
            "exclusive",
            "manual",
        ],
        deps = [tests],
    )
    for name, tests, env in ON_GPU
]

# ./dev nvidia
test_suite(
    name = "on_gpu",
    tags = ["manual"],
    tests = [name + "_test" for name, _, _ in ON_GPU] + ["//testing/release:nvidia_test"],
)
