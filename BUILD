exports_files([".clang-tidy"])

filegroup(
    name = "documents",
    srcs = glob([
        "*.md",
        "docs/*.md",
    ]) + ["LICENSE"],
    visibility = ["//packaging:__pkg__"],
)
