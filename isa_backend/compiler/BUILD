load("@rules_cc//cc:defs.bzl", "cc_library")

cc_library(
    name = "compiler",
    hdrs = ["compiler.h"],
    visibility = [
        "//ocl_api:__pkg__",
        "//ocl_api/core:__pkg__",
        "//ocl_api/entry:__pkg__",
        "//ocl_api/icd:__pkg__",
        "//testing:__subpackages__",
        "//tools:__subpackages__",
    ],
    deps = [
        "//isa_backend/abi:kernel_code",
        "//isa_backend/abi:program_binary",
        "//isa_backend/abi:target_info",
        "//isa_backend/frontend:source",
        "//third_party:abseil",
    ],
)
