load("@rules_cc//cc:defs.bzl", "cc_library")
load("//testing:icd_test.bzl", "icd_test")

cc_library(
    name = "shuffle_gemm",
    testonly = True,
    srcs = ["shuffle_gemm_test.cc"],
    linkopts = ["-lclblast"],
    visibility = ["//testing/nvidia:__pkg__"],
    deps = [
        "//testing/device:fixture",
        "//third_party:gtest_main",
    ],
    alwayslink = True,
)

[
    icd_test(
        name = "shuffle_gemm_%s_test" % product,
        env = {"HEDDLE_DEVICES": "sim:" + product},
        deps = [":shuffle_gemm"],
    )
    for product in [
        "skl",
        "tgllp",
    ]
]
