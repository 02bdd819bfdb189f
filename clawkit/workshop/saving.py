"""A Jupyter server extension that makes a saved lesson read whole when no kernel is running.

A widget dies with its kernel, and Jupyter then shows an error in its place. So the file gets
each of clawkit's widgets as its still picture. The open notebook is not touched.
"""

from __future__ import annotations

from typing import Any

from clawkit.view.widgets.still_picture import leave_stills

RESUME = (
    "**This is your saved lesson, and its controls are only pictures.** To resume, choose "
    "*Run ▸ Run All Cells*; your answers and your progress are kept."
)


def before_saving(model: dict[str, Any], **_: object) -> None:
    if model.get("type") != "notebook":
        return
    cells = [c for c in model.get("content", {}).get("cells", []) if c.get("cell_type") == "code"]
    data = {"text/markdown": RESUME, "text/plain": RESUME.replace("*", "")}
    notice = {"output_type": "display_data", "data": data, "metadata": {}}
    if leave_stills(cells) and notice not in cells[0]["outputs"]:
        cells[0]["outputs"].insert(0, notice)


def _jupyter_server_extension_points() -> list[dict[str, str]]:
    return [{"module": __name__}]


def _load_jupyter_server_extension(server: Any) -> None:
    server.contents_manager.register_pre_save_hook(before_saving)
