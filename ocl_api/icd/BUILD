load("@rules_cc//cc:defs.bzl", "cc_library")

package(default_visibility = ["//ocl_api:__pkg__"])

cc_library(
    name = "builtin_compiler",
    srcs = ["builtin_compiler.cc"],
    hdrs = ["builtin_compiler.h"],
    deps = [
        "//ocl_api/core:program_cache",
        "//ocl_api/devices/transfer:registry",
        "//platform/base:status_macros",
        "//platform/os:float_environment",
        "//third_party:abseil",
    ],
)

cc_library(
    name = "find_devices",
    srcs = ["find_devices.cc"],
    hdrs = ["find_devices.h"],
    deps = [
        ":builtin_compiler",
        "//isa_backend/compiler",
        "//ocl_api/devices/cpu",
        "//ocl_api/devices/cuda",
        "//ocl_api/devices/gen",
        "//ocl_api/hal",
        "//platform/base:debug_switches",
        "//platform/base:status_macros",
        "//third_party:abseil",
    ],
)

cc_library(
    name = "icd",
    srcs = [
        "icd.cc",
        "no_destructors.cc",
    ],
    linkopts = ["-Wl,--wrap=__cxa_atexit"],
    deps = [
        ":find_devices",
        "//ocl_api/entry",
        "//third_party:opencl_headers",
    ],
    alwayslink = True,
)

exports_files(["exports.lds"])
