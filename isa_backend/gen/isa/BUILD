load("@rules_cc//cc:defs.bzl", "cc_library", "cc_test")

package(default_visibility = [
    "//isa_backend/gen:__subpackages__",
    "//ocl_api/devices/gen:__pkg__",
    "//testing:__subpackages__",
    "//tools:__subpackages__",
])

cc_library(
    name = "instruction",
    srcs = ["opcodes.cc"],
    hdrs = [
        "instruction.h",
        "opcodes.h",
        "operand.h",
    ],
)

cc_library(
    name = "syntax",
    srcs = [
        "immediate_text.cc",
        "syntax.cc",
    ],
    hdrs = [
        "immediate_text.h",
        "syntax.h",
    ],
    visibility = ["//visibility:private"],
    deps = [
        ":instruction",
        "//gpu_hw:generation",
        "//third_party:abseil",
    ],
)

cc_library(
    name = "layout",
    srcs = [
        "compaction.cc",
        "instruction_fields.cc",
        "layout_classic.h",
        "layout_gen12.cc",
        "layout_gen7.cc",
        "layout_gen8.cc",
        "operand_fields.cc",
        "operand_fields.h",
    ],
    hdrs = [
        "bit_field.h",
        "compaction.h",
        "instruction_fields.h",
        "layout.h",
        "transfer.h",
    ],
    visibility = ["//visibility:private"],
    deps = [
        ":instruction",
        ":syntax",
        "//gpu_hw:generation",
    ],
)

cc_library(
    name = "decoder",
    srcs = ["decoder.cc"],
    hdrs = ["decoder.h"],
    deps = [
        ":layout",
        "//third_party:abseil",
    ],
)

cc_library(
    name = "encoder",
    srcs = ["encoder.cc"],
    hdrs = ["encoder.h"],
    deps = [
        ":layout",
        "//third_party:abseil",
    ],
)

cc_library(
    name = "printer",
    srcs = ["printer.cc"],
    hdrs = ["printer.h"],
    deps = [
        ":syntax",
        "//gpu_hw:generation",
        "//third_party:abseil",
    ],
)

cc_library(
    name = "assembler",
    srcs = [
        "assembler.cc",
        "line_parser.cc",
        "line_parser.h",
    ],
    hdrs = ["assembler.h"],
    deps = [
        ":encoder",
        ":syntax",
        "//platform/base:status_macros",
    ],
)

cc_library(
    name = "validator",
    srcs = [
        "region_rules.cc",
        "rules.h",
        "type_rules.cc",
        "validator.cc",
    ],
    hdrs = ["validator.h"],
    deps = [
        ":instruction",
        "//gpu_hw:generation",
        "//third_party:abseil",
    ],
)

cc_library(
    name = "random_instruction",
    testonly = True,
    srcs = ["random_instruction.cc"],
    hdrs = ["random_instruction.h"],
    deps = [
        ":decoder",
        ":encoder",
        ":layout",
        ":validator",
    ],
)

cc_test(
    name = "encoder_test",
    srcs = ["encoder_test.cc"],
    deps = [
        ":assembler",
        ":printer",
        ":random_instruction",
        "//third_party:gtest_main",
    ],
)

cc_test(
    name = "validator_test",
    srcs = ["validator_test.cc"],
    deps = [
        ":assembler",
        ":validator",
        "//third_party:gtest_main",
    ],
)

cc_library(
    name = "messages",
    srcs = ["messages.cc"],
    hdrs = ["messages.h"],
    deps = [
        ":instruction",
        "//gpu_hw:generation",
        "//platform/base:arithmetic",
        "//platform/base:status_macros",
        "//third_party:abseil",
    ],
)

cc_test(
    name = "messages_test",
    srcs = ["messages_test.cc"],
    deps = [
        ":messages",
        "//third_party:gtest_main",
    ],
)
