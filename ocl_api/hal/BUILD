load("@rules_cc//cc:defs.bzl", "cc_library")

package(default_visibility = ["//ocl_api:__subpackages__"])

cc_library(
    name = "hal",
    hdrs = [
        "device.h",
        "device_info.h",
        "work.h",
    ],
    deps = [
        "//isa_backend/abi:image",
        "//isa_backend/abi:kernel_abi",
        "//isa_backend/abi:kernel_code",
        "//isa_backend/abi:target_info",
        "//platform/base:arithmetic",
        "//platform/task:notification",
        "//third_party:abseil",
    ],
)
