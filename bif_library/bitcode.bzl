"""Builds the builtin library's shards: small bitcode files that the linker opens only when a kernel needs them."""

_CLANG = " ".join([
    "$(location @llvm//:bin/clang) -cc1 -triple spir64 -cl-std=CL3.0 -I.",
    "-cl-ext=-__opencl_c_pipes,-__opencl_c_device_enqueue",
    "-include $(location @llvm//:resources/opencl-c-base.h) -fdeclare-opencl-builtins",
    "-Wall -Wdouble-promotion -Wno-unused-function -Werror",
    "-O2 -disable-llvm-passes -ffp-contract=on -cl-fp32-correctly-rounded-divide-sqrt",
    "-relaxed-aliasing -no-enable-noundef-analysis -discard-value-names -emit-llvm-bc",
])

# Not -O2, which would hoist rare paths out of their branches and form vector and 128-bit operations.
_PASSES = ",".join([
    "always-inline",
    "function(lower-expect,sroa,early-cse,simplifycfg,loop(loop-rotate,loop-unroll-full),sroa)",
    "function(instcombine<no-verify-fixpoint>,simplifycfg,early-cse,instcombine<no-verify-fixpoint>,adce)",
    "globaldce",
])

def opencl_shards(sources, hdrs):
    """Compiles each file once for each of its types, or once if it has none, and returns the outputs."""
    shards = []
    for source, types in sources.items():
        for element in types or [None]:
            name = source[:-len(".cl")].replace("/", "_") + ("_" + element if element else "")
            native.genrule(
                name = name,
                srcs = [source, "@llvm//:resources/opencl-c-base.h"] + hdrs,
                outs = [name + ".bc"],
                cmd = "{} {} $(location {}) -o - | $(location @llvm//:bin/opt) -passes='{}' -o $@".format(
                    _CLANG,
                    "-DT=" + element if element else "",
                    source,
                    _PASSES,
                ),
                tools = ["@llvm//:bin/clang", "@llvm//:bin/opt"],
            )
            shards.append(name + ".bc")
    return shards

# libclc was built for NVPTX. It uses fma throughout, but never needs the last bit of one.
_RETARGET_LIBCLC = [
    "/^target /d",
    's/ "target-features"="[^"]*"//',
    "s/addrspace(4)/addrspace(2)/g",
    "s/@llvm.fma.f32/@_Z10__near_fmafff/",
    "s/@llvm.fma.f64/@_Z10__near_fmaddd/",
]

def _mangle(function, parameters):
    return "_Z{}{}{}".format(len(function), function, parameters)

def libclc_shard(name, function, parameters):
    """Cuts the overload with these mangled parameters out of libclc, and prefixes its name with __libclc_."""
    original = _mangle(function, parameters)
    renamed = _mangle("__libclc_" + function, parameters)
    native.genrule(
        name = name,
        srcs = ["@libclc//:portable.bc"],
        outs = [name + ".bc"],
        cmd = " | ".join([
            "$(location @llvm//:bin/llvm-extract) $< --recursive --rglob=. -S -o - --func=" + original,
            "sed '{}'".format(";".join(_RETARGET_LIBCLC + ["s/@{}(/@{}(/".format(original, renamed)])),
            "$(location @llvm//:bin/opt) -mtriple=spir64 -passes=internalize,globaldce -o $@ " +
            "-internalize-public-api-list=" + renamed,
        ]),
        tools = ["@llvm//:bin/llvm-extract", "@llvm//:bin/opt"],
    )
    return name + ".bc"
