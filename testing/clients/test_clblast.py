"""CLBlast's own tests, from Debian's clblast-tests, which compare each routine with a BLAS on the host."""
import os
import re
import subprocess
from pathlib import Path

import pytest

PREFIX = "/usr/bin/clblast_test_x"
ROUTINES = sorted(str(path).removeprefix(PREFIX) for path in Path(PREFIX).parent.glob("clblast_test_x*"))
# docs/applications.md explains why no driver can pass these.
BROKEN_TESTS = {"iHAMAX", "HAXPYBATCHED", "HGEMMBATCHED"}


@pytest.mark.parametrize("device", ["cpu", "sim:skl"])
@pytest.mark.parametrize("routine", ROUTINES)
def test_routine(routine, device):
    environment = dict(os.environ, HEDDLE_DEVICES=device)
    done = subprocess.run([PREFIX + routine], env=environment, capture_output=True, text=True)
    assert done.returncode in (0, 1), done.stderr
    text = re.sub(r"\x1b\[[0-9;]*m", "", done.stdout)
    results = re.findall(r"tests for the '(\w+)' routine.*?(\d+) test\(s\) passed.*?(\d+) test\(s\) failed", text, re.S)
    assert results, text
    for name, passed, failed in results:
        assert name in BROKEN_TESTS or (int(passed) > 0 and failed == "0"), text
