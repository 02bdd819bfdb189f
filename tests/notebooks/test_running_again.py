"""Any cell can be run again: after a whole lesson, every cell runs once more, last to first."""

import nbformat
import pytest
from nbclient import NotebookClient

from clawkit import paths
from clawkit.learn.course import lessons

SAMPLE = "memory"


def compared_text(cell):
    """What nbval would compare: the text of a cell whose output does not depend on timing."""
    if "nbval-ignore-output" in cell.metadata.get("tags", []):
        return None
    return "".join(o.get("text") or o["data"].get("text/plain", "") for o in cell.outputs)


def verdict(cell):
    if cell.source.startswith("%%exercise"):
        return cell.outputs[-1]["data"]["text/plain"].partition("\n")[0]
    return compared_text(cell)


@pytest.mark.parametrize(
    "lesson",
    [
        pytest.param(
            one, id=one.notebook.stem, marks=() if one.name == SAMPLE else pytest.mark.full
        )
        for one in lessons()
    ],
)
def test_every_cell_runs_again_in_reverse(lesson, tmp_path):
    notebook = nbformat.read(lesson.notebook, 4)
    first = [cell for cell in notebook.cells if cell.cell_type == "code"]
    second = [nbformat.v4.new_code_cell(c.source, metadata=c.metadata) for c in first]
    notebook.cells = first + second[::-1]
    client = NotebookClient(notebook, timeout=300, resources={"metadata": {"path": tmp_path}})
    client.execute(env=paths.child_environment() | {"CLAWKIT_HOME": str(tmp_path / "home")})
    for before, after in zip(first, second, strict=True):
        assert verdict(after) == verdict(before), before.source
