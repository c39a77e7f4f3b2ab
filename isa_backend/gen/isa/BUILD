load("@rules_cc//cc:defs.bzl", "cc_library")

package(default_visibility = [
    "//isa_backend/gen:__subpackages__",
    "//testing:__subpackages__",
    "//tools:__subpackages__",
])

cc_library(
    name = "instruction",
    hdrs = [
        "instruction.h",
        "operand.h",
    ],
)
