# ./dev package builds both. Compressing takes a while, so //... leaves them out.

filegroup(
    name = "files",
    srcs = [
        "//:documents",
        "//ocl_api:libheddle.so",
        "//tools:heddle-bench",
        "//tools:heddle-sim",
        "//tools:heddlec",
        "//tools:man_pages",
        "//tools/demo",
        "//tools/demo:mandelbrot.cl",
        "//tools/sim:libheddle-sim.so",
    ],
)

VERSION = "$$(sed -n 's/.*kVersion.*\"\\(.*\\)\".*/\\1/p' $(location //platform/base:version.h))"

[
    genrule(
        name = name,
        srcs = [
            "bundle_libraries",
            "control",
            "lay_out",
            "make_" + name,
            "run",
            ":files",
            "//platform/base:version.h",
        ],
        outs = [output],
        cmd = "$(location make_%s) $@ %s $(locations :files)" % (name, VERSION),
        tags = ["manual"],
    )
    for name, output in [
        ("deb", "heddle.deb"),
        ("tarball", "heddle.tar.gz"),
    ]
]

sh_test(
    name = "install_test",
    size = "small",
    srcs = ["install_test.sh"],
    data = [
        "bundle_libraries",
        "install_into",
        "lay_out",
        ":files",
    ],
    env = {"FILES": "$(rootpaths :files)"},
)

# bazel run //packaging:install -- /ABSOLUTE/PREFIX
sh_binary(
    name = "install",
    srcs = ["install_into"],
    data = [
        "bundle_libraries",
        "lay_out",
        ":files",
    ],
    env = {"FILES": "$(rootpaths :files)"},
    tags = ["manual"],
)
