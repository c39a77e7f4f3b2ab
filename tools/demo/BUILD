load("@rules_cc//cc:defs.bzl", "cc_binary")

package(default_visibility = ["//testing:__subpackages__"])

cc_binary(
    name = "demo",
    srcs = ["main.cc"],
    deps = ["//third_party:opencl_cpp"],
)

exports_files(["mandelbrot.cl"])
