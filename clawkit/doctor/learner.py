"""Whose results these are."""

from __future__ import annotations

import getpass
import os


def learner_name() -> str:
    """`CLAWKIT_LEARNER`, or JupyterHub's name for the user, or else the login name."""
    for variable in ("CLAWKIT_LEARNER", "JUPYTERHUB_USER"):
        if name := os.environ.get(variable, "").strip():
            return name
    try:
        return getpass.getuser()
    except (KeyError, OSError, ImportError):  # A container's user may have no name.
        return "learner"
