load("@rules_cc//cc:defs.bzl", "cc_library")

package(default_visibility = ["//isa_backend/gen:__subpackages__"])

cc_library(
    name = "select",
    srcs = [
        "bit_fields.cc",
        "bit_fields.h",
        "collectives.cc",
        "context.h",
        "flags.cc",
        "flags.h",
        "floats.cc",
        "images.cc",
        "integers.cc",
        "messages.cc",
        "select.cc",
        "send.cc",
        "send.h",
        "thread.cc",
        "thread.h",
        "values.cc",
        "values.h",
    ],
    hdrs = ["select.h"],
    deps = [
        "//isa_backend/analysis:shape_analysis",
        "//isa_backend/gen/lowering:lower",
        "//isa_backend/gen/lowering:native",
        "//isa_backend/gen/machine:builder",
        "//isa_backend/gen/machine:flow",
        "//isa_backend/gen/machine:program",
        "//isa_backend/ir:primitives",
        "//isa_backend/ir:remarks",
        "//platform/base:arithmetic",
        "//platform/base:status_macros",
        "//third_party:abseil",
        "@llvm",
    ],
)
