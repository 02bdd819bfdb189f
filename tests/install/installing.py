"""Running a program as someone who has never seen this checkout or its environment."""

import os
import subprocess
import sys

_OURS = ("PYTHONPATH", "CONDA_PREFIX", "CLAWKIT_COURSE", "CLAWKIT_DEVICE", "OCL_ICD_VENDORS")


def outside():
    return {name: value for name, value in os.environ.items() if name not in _OURS}


def call(*command, cwd=None):
    done = subprocess.run(command, capture_output=True, text=True, env=outside(), cwd=cwd)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def wheel(source):
    call(sys.executable, "-m", "hatchling", "build", "-t", "wheel", cwd=source)
    return str(next(source.glob("dist/*.whl")))
