load("@rules_cc//cc:defs.bzl", "cc_binary")
load("//tools/compile:kernels.bzl", "heddle_kernels")

package(default_visibility = [
    "//packaging:__pkg__",
    "//testing:__subpackages__",
])

heddle_kernels(
    name = "mandelbrot",
    src = "mandelbrot.cl",
    copts = ["-Werror"],
    device = "host",
)

cc_binary(
    name = "demo",
    srcs = ["main.cc"],
    args = ["$(rootpath :mandelbrot)"],
    data = [":mandelbrot"],
    deps = ["//third_party:opencl_cpp"],
)

exports_files(["mandelbrot.cl"])
