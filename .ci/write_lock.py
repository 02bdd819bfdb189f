"""`python start.py lock`: sets up a scratch environment, and keeps conda's export of it."""

from __future__ import annotations

import os
import platform
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parent.parent))

import start

HEADER = """\
# Exact versions for x86-64 Linux: conda's `env export` of what environment.yml gave.
# `python start.py setup --locked` installs them, and `python start.py lock` renews them.
"""


def main() -> None:
    tool = start.find_installer()
    if tool == "pip" or (start.SYSTEM, platform.machine()) != start.LOCKED_ON:
        raise start.SetupError("Locking needs x86-64 Linux, with micromamba, mamba or conda.")
    scratch = Path(tempfile.mkdtemp(prefix="clawkit-lock-"))  # A failure leaves its log there.
    env = {**os.environ, "CLAWKIT_ENV": str(scratch)}
    # Intel's runtime usually has a folder of its own, where the export would miss it.
    intel = ["run", "python", "-m", "pip", "install", "--quiet", *start.INTEL_PACKAGES]
    subprocess.run([sys.executable, start.ROOT / "start.py", *intel], env=env, check=True)
    export = subprocess.check_output(
        [tool, "env", "export", "--prefix", scratch / "env"], text=True
    )
    # The export's other sections may name this machine's folders and mirrors.
    packages = export[export.index("dependencies:") : export.rindex("prefix:")].rstrip()
    packages = re.sub(r"(?m)^ +- clawkit==.*\n?", "", packages)
    channels = "".join(f"  - {name}\n" for name in start.read_environment("linux")[0])
    start.VERSIONS.write_text(f"{HEADER}channels:\n{channels}{packages}\n")
    shutil.rmtree(scratch)
    start.say(f"wrote {start.VERSIONS}")


if __name__ == "__main__":
    try:
        main()
    except (start.SetupError, subprocess.CalledProcessError) as error:
        sys.exit(f"start.py: {error}")
