"""Where the course's own files are, and where a learner's state and caches go."""

from __future__ import annotations

import os
from pathlib import Path

import platformdirs

_PACKAGE = Path(__file__).resolve().parent
# A wheel carries these folders inside the package; a checkout has them beside it.
ASSETS = _PACKAGE / "_assets" if (_PACKAGE / "_assets").is_dir() else _PACKAGE.parent
KERNELS = ASSETS / "kernels"
DATA = ASSETS / "data"
NOTEBOOKS = ASSETS / "notebooks"
DOCS = ASSETS / "docs"
LESSONS = _PACKAGE / "lessons"


def home() -> Path:
    """What must be kept: the device pick, progress, tuning results, recordings, history."""
    return Path(os.environ.get("CLAWKIT_HOME") or platformdirs.user_data_dir("clawkit", False))


def cache() -> Path:
    """What may be deleted at any time."""
    if chosen := os.environ.get("CLAWKIT_HOME"):
        return Path(chosen) / "cache"
    return Path(platformdirs.user_cache_dir("clawkit", False))


def child_environment() -> dict[str, str]:
    """This process's environment, set so that a child Python imports this same clawkit."""
    environment = dict(os.environ)
    if (ASSETS / "clawkit").is_dir():  # A checkout need not be installed.
        known = filter(None, [str(ASSETS), environment.get("PYTHONPATH")])
        environment["PYTHONPATH"] = os.pathsep.join(known)
    return environment
