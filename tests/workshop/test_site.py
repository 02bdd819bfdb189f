import runpy

import nbformat
import pytest

from clawkit import paths
from clawkit.errors import ClawkitError
from clawkit.workshop.publishing.site import build_site, dead_links


def test_the_site_has_every_lesson_and_figure_and_needs_no_network(tmp_path):
    build_site(tmp_path)
    assert dead_links(tmp_path) == []
    for lesson in paths.NOTEBOOKS.glob("*.ipynb"):
        html = (tmp_path / "notebooks" / f"{lesson.stem}.html").read_text(encoding="utf-8")
        outputs = [o for cell in nbformat.read(lesson, 4).cells for o in cell.get("outputs", [])]
        assert html.count("<img") >= sum("image/png" in o.get("data", {}) for o in outputs)
        assert "<script" not in html and 'src="http' not in html and "model_id" not in html


def test_dead_files_and_anchors_are_found(tmp_path):
    (tmp_path / "a.html").write_text(
        '<h1 id="top"></h1><a href="#top"></a><a href="#end"></a><img src="b.png">'
    )
    assert dead_links(tmp_path) == ["a.html: #end", "a.html: b.png"]


def test_a_folder_of_other_files_is_left_alone(tmp_path):
    (tmp_path / "index.html").write_text("mine")
    with pytest.raises(ClawkitError, match="other files"):
        build_site(tmp_path)
    assert (tmp_path / "index.html").read_text() == "mine"


def test_the_reference_pages_are_current():
    for path, text in runpy.run_path(str(paths.DOCS / "make_reference.py"))["pages"]().items():
        assert path.read_text(encoding="utf-8") == text, "run python docs/make_reference.py"
