load("//bif_library:embed.bzl", "embedded_file")

embedded_file(
    name = "transfers",
    src = "transfers.cl",
    function = "TransferKernels",
    visibility = ["//ocl_api/devices/transfer:__pkg__"],
)
