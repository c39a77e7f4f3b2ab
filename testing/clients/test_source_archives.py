"""Test suites that come in their projects' source archives on PyPI."""
import importlib.metadata
import os
import subprocess
import sys
import tarfile

import pytest

SUITES = {
    # That test reads an attribute which PyOpenCL no longer has.
    "pyopencl": (["test", "-k", "not test_get_info"], {"PYOPENCL_TEST": "Heddle"}),
    "tinygrad": (["test/test_ops.py"], {"CL": "1"}),
}


@pytest.mark.parametrize("package", SUITES)
def test_suite(package, tmp_path):
    (tests, *options), variables = SUITES[package]
    version = importlib.metadata.version(package)
    download = ["pip", "download", "--quiet", "--no-deps", "--no-binary", package, f"{package}=={version}"]
    subprocess.run([sys.executable, "-m", *download], cwd=tmp_path, check=True)
    with tarfile.open(tmp_path / f"{package}-{version}.tar.gz") as archive:
        archive.extractall(tmp_path)
    command = [sys.executable, "-m", "pytest", "--quiet", f"{package}-{version}/{tests}", *options]
    subprocess.run(command, cwd=tmp_path, env=dict(os.environ, HEDDLE_DEVICES="cpu", **variables), check=True)
