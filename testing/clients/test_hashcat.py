"""hashcat runs its self-test of a mode when it starts. It then has to find the password of its own example hash."""
import json
import os
import subprocess

import pytest

MODES = {
    "md5": 0,
    "sha1": 100,
    "md5crypt": 500,
    "ntlm": 1000,
    "sha256": 1400,
    "sha512": 1700,
    "sha512crypt": 1800,
    "bcrypt": 3200,
    "kerberos": 13100,
    "wpa": 22000,
}


def hashcat(mode, *arguments):
    command = ["hashcat", "--quiet", f"--hash-type={mode}", *arguments]
    return subprocess.run(command, env=dict(os.environ, HEDDLE_DEVICES="cpu"), capture_output=True, text=True)


@pytest.mark.parametrize("name", MODES)
def test_mode(name, tmp_path):
    (example,) = json.loads(hashcat(MODES[name], "--hash-info", "--machine-readable").stdout).values()
    assert example["self_test_enabled"]
    words = [f"wrong guess {number}" for number in range(40)]
    words[27] = example["example_pass"]
    (tmp_path / "words").write_text("\n".join(words))
    done = hashcat(MODES[name], "--potfile-disable", "--outfile-format=2", example["example_hash"], tmp_path / "words")
    assert "self-test failed" not in done.stdout + done.stderr
    assert done.returncode == 0, done.stdout + done.stderr
    assert done.stdout.strip().endswith(example["example_pass"])
