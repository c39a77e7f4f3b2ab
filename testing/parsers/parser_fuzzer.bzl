"""One parser's two fuzzers."""

load("@rules_cc//cc:defs.bzl", "cc_binary", "cc_library", "cc_test")

def parser_fuzzer(name, mutations, deps, more_seeds = []):
    """Makes NAME_fuzzer, for libFuzzer, and NAME_test, which runs a fixed number of mutations of each seed.

    The seeds are the files in seeds/NAME, and `more_seeds`.
    """
    seeds = native.glob(["seeds/%s/*" % name]) + more_seeds
    paths = ["$(rootpath %s)" % seed for seed in seeds]
    cc_library(
        name = name,
        testonly = True,
        srcs = [name + "_fuzzer.cc"],
        deps = [":fuzzer"] + deps,
    )
    cc_test(
        name = name + "_test",
        size = "small",
        args = [str(mutations)] + paths,
        data = seeds,
        deps = [name, ":mutate_seeds"],
    )
    cc_binary(
        name = name + "_fuzzer",
        testonly = True,
        args = ["-seed_inputs=" + ",".join(paths)],
        data = seeds,
        linkopts = ["-fsanitize=fuzzer"],
        tags = ["manual"],
        deps = [name, ":libfuzzer_entry"],
    )
