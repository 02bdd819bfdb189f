"""Each command that the doctor prints mends the fault that it is printed for.

These tests break real environments of their own, and install from the package indexes.
"""

import json
import os
import re
import shutil
import subprocess
import sys

import pytest

import start
from clawkit import paths
from tests.install.installing import call, outside

pytestmark = [
    pytest.mark.full,
    pytest.mark.skipif(sys.platform != "linux", reason="breaks files that Linux has"),
]


def mend(prefix, code, word, **variables):
    """The doctor finds the fault `code`; its command with `word` in it then makes all well."""
    env = outside() | variables

    def doctor():
        command = [prefix / "bin" / "python", "-m", "clawkit", "doctor", "--json"]
        return json.loads(subprocess.run(command, capture_output=True, env=env, cwd=prefix).stdout)

    before = doctor()
    assert not before["ok"]
    (fix,) = (finding["fix"] for finding in before["findings"] if finding["code"] == code)
    (command,) = re.findall("`(.*?)`", fix)
    assert word in command
    done = subprocess.run(
        command, shell=True, input=b"y\n", capture_output=True, env=env, cwd=prefix
    )
    assert done.returncode == 0, done.stderr
    assert doctor()["ok"]


def remove(prefix, pattern):
    found = list(prefix.glob(pattern))
    assert found
    for path in found:
        path.unlink()


@pytest.mark.skipif(not start.HAS_INTEL_RUNTIME, reason="Intel's runtime is for x86-64")
def test_in_a_venv(bare_venv, tmp_path):
    def hide_the_machines_drivers(code, word):
        mend(bare_venv, code, word, OCL_ICD_VENDORS=str(tmp_path))

    python = bare_venv / "bin" / "python"
    call(python, "-m", "pip", "uninstall", "--yes", *start.INTEL_PACKAGES)
    hide_the_machines_drivers("no-driver", "intel-opencl-rt")
    call(python, "-m", "pip", "uninstall", "--yes", "pyopencl")
    hide_the_machines_drivers("no-pyopencl", "pyopencl")
    remove(bare_venv, "lib/*/site-packages/pyopencl/.libs/libOpenCL*")
    hide_the_machines_drivers("no-loader", "pyopencl")
    remove(bare_venv, "lib/*/site-packages/pyopencl/.libs/*.icd")
    hide_the_machines_drivers("missing-icd", "--register")


def test_in_a_conda_environment(tmp_path):
    tool = next(filter(None, map(shutil.which, ["micromamba", "mamba", "conda"])), None)
    if not tool:
        pytest.skip("needs micromamba, mamba or conda")
    prefix = tmp_path / "env"
    packages = ["python=3.12", "pyopencl", "click", "filelock", "psutil"]
    call(tool, "create", "--yes", "--prefix", prefix, "--channel", "conda-forge", *packages)
    checkout = {"PYTHONPATH": os.fspath(paths.ASSETS)}
    mend(prefix, "no-driver", "pocl-cpu", **checkout)
    remove(prefix, "lib/python3.12/site-packages/pyopencl/_cl.*.so")
    mend(prefix, "no-pyopencl", "pyopencl", **checkout)
    remove(prefix, "lib/libOpenCL.so*")
    mend(prefix, "no-loader", "ocl-icd", **checkout)
    remove(prefix, "etc/OpenCL/vendors/*.icd")
    mend(prefix, "missing-icd", "--register", **checkout)
