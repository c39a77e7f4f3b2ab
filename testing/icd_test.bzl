"""Tests that reach Heddle as applications do: through the system's ICD loader."""

load("@rules_cc//cc:defs.bzl", "cc_test")

def icd_test(name, env = {}, data = [], **kwargs):
    """A cc_test in which the loader finds the ICD of this build and no other."""
    cc_test(
        name = name,
        data = data + ["//ocl_api:libheddle.so"],
        env = dict({"HEDDLE_CACHE_DIR": "off", "HEDDLE_DEVICES": "cpu", "OCL_ICD_VENDORS": "ocl_api/libheddle.so"}, **env),
        **kwargs
    )
