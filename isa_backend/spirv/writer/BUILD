load("@rules_cc//cc:defs.bzl", "cc_library")

cc_library(
    name = "normalise",
    srcs = ["normalise.cc"],
    hdrs = ["normalise.h"],
    deps = [
        "//isa_backend/ir:initial_value",
        "//isa_backend/spirv:image_numbers",
        "//isa_backend/transforms:pass_runner",
        "//platform/base:status_macros",
        "//third_party:abseil",
        "@llvm",
    ],
)

# Not for the ICD: it sets one of LLVM's options and catches signals.
cc_library(
    name = "writer",
    srcs = ["writer.cc"],
    hdrs = ["writer.h"],
    linkopts = ["-lLLVMSPIRV" + part for part in [
        "Analysis",
        "CodeGen",
        "Desc",
        "Info",
    ]],
    linkstatic = True,
    visibility = ["//tools/compile:__pkg__"],
    deps = [
        ":normalise",
        "//isa_backend/frontend:large_stack",
        "//platform/base:status_macros",
        "//third_party:abseil",
        "@llvm",
    ],
)
