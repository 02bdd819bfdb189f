"""Runs a lesson in a fresh kernel and stores its outputs, fit for a reader with no kernel."""

from __future__ import annotations

import os
import re
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path

import nbformat
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError, CellTimeoutError, DeadKernelError

from clawkit import paths, storage
from clawkit.errors import ClawkitError
from clawkit.view.widgets.still_picture import leave_stills

_METADATA = {
    "kernelspec": {"display_name": "Python 3", "language": "python", "name": "python3"},
    "language_info": {"name": "python", "pygments_lexer": "ipython3"},
}
# A lesson that was run, and that Jupyter has not saved since: it would add to `language_info`.
MARK = (
    r'"execution_count": 1,.*"language_info": {\s*"name": "python",\s*"pygments_lexer": "\w+"\s*}'
)


def find_lessons(names: Sequence[str] = ()) -> list[Path]:
    """The course's notebooks whose names start with one of `names`, or all of them."""
    every = sorted(paths.NOTEBOOKS.glob("*.ipynb"))
    found = [] if names else every
    for name in names:
        matches = [path for path in every if path.name.startswith(Path(name).name)]
        if not matches:
            raise ClawkitError(f"There is no lesson {name!r}.", "Give its number, such as 03.")
        found += matches
    return found


def execute(lesson: Path, device_key: str | None = None) -> nbformat.NotebookNode:
    """Run `lesson` as a new learner would meet it: no progress, nothing tuned."""
    notebook = nbformat.read(lesson, as_version=4)
    with tempfile.TemporaryDirectory() as scratch:
        environment = paths.child_environment() | {"CLAWKIT_HOME": os.path.join(scratch, "home")}
        if device_key:
            environment["CLAWKIT_DEVICE"] = device_key
        client = NotebookClient(
            notebook,
            timeout=900,
            kernel_name="python3",
            record_timing=False,
            store_widget_state=False,
            coalesce_streams=True,
            extra_arguments=["--log-level=ERROR"],
            resources={"metadata": {"path": scratch}},
        )
        try:
            client.execute(env=environment)
        except (CellExecutionError, CellTimeoutError, DeadKernelError) as error:
            text = re.sub(r"\x1b\[[0-9;]*m", "", str(error))
            raise ClawkitError(
                f"{lesson.name} failed:\n{text}", "Mend that cell; the stored lesson is unchanged."
            ) from error
    _make_static(notebook, {scratch: ".", str(paths.ASSETS): "<course>", sys.prefix: "<env>"})
    return notebook


def refresh(lesson: Path, device_key: str | None = None, folder: Path | None = None) -> None:
    """Execute `lesson` and store it, in place or in `folder`."""
    text = nbformat.writes(execute(lesson, device_key)) + "\n"
    storage.write_atomic((folder or lesson.parent) / lesson.name, text)


def _make_static(notebook: nbformat.NotebookNode, private: dict[str, str]) -> None:
    """Leave each widget's static picture in its place, and no path of this machine anywhere."""

    def scrub(text: str) -> str:
        for path, public in (private | {str(Path.home()) + os.sep: "~/"}).items():
            text = text.replace(path, public)
        # PoCL's build logs name a scratch file in its cache, wherever that is.
        return re.sub(r"[^\s\"'=]*/tempfile_\w+\.cl", "<source>", text)

    leave_stills(notebook.cells)
    notebook.metadata = nbformat.from_dict(_METADATA)
    for cell in notebook.cells:
        for output in cell.get("outputs", []):
            if "text" in output:
                output.text = scrub(
                    re.sub(r".*\r(?!\n)", "", output.text)
                )  # A progress bar's frames
            data = output.get("data", {})
            for mime in [mime for mime in data if mime.startswith("text/")]:
                data[mime] = scrub(data[mime])
        if cell.get("outputs"):
            cell.outputs = [output for output in cell.outputs if output.get("text", "x").strip()]
