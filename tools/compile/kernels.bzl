"""Compiles OpenCL kernels at build time."""

def _heddle_kernels_impl(ctx):
    output = ctx.actions.declare_file(ctx.label.name + ".bin")
    arguments = ctx.actions.args()
    arguments.add("--device", ctx.attr.device)
    arguments.add_all(ctx.attr.copts)

    # Headers are named as in C++ rules: by their path in the repository, whether generated or not.
    arguments.add_all([ctx.label.workspace_root or ".", ctx.bin_dir.path + "/" + ctx.label.workspace_root], before_each = "-I")
    arguments.add(ctx.file.src)
    arguments.add("-o", output)
    ctx.actions.run(
        executable = ctx.executable._heddlec,
        arguments = [arguments],
        inputs = [ctx.file.src] + ctx.files.hdrs,
        outputs = [output],
        mnemonic = "HeddleCompile",
        progress_message = "Compiling kernels " + ctx.file.src.short_path,
    )
    return DefaultInfo(files = depset([output]), runfiles = ctx.runfiles([output]))

heddle_kernels = rule(
    implementation = _heddle_kernels_impl,
    doc = "Makes NAME.bin, a program for clCreateProgramWithBinary.",
    attrs = {
        "src": attr.label(allow_single_file = [".cl", ".spv"], mandatory = True),
        "hdrs": attr.label_list(allow_files = True, doc = "Every file that the source includes."),
        "device": attr.string(default = "x86-64-v3", doc = "A name from heddlec --list-devices."),
        "copts": attr.string_list(doc = "Options of clBuildProgram."),
        "_heddlec": attr.label(default = Label("//tools:heddlec"), executable = True, cfg = "host"),
    },
)
