"""The executed course and the manual as a static site."""

from __future__ import annotations

import posixpath
import re
from dataclasses import dataclass
from html.parser import HTMLParser
from importlib import metadata
from pathlib import Path
from urllib.parse import unquote, urlsplit

import nbformat

from clawkit import paths, storage
from clawkit.errors import ClawkitError
from clawkit.view.html import render
from clawkit.workshop.publishing.pages import cell_html, code_styles, markdown_html

_MARKER = ".clawkit-site"


@dataclass(frozen=True)
class Page:
    path: str
    section: str
    title: str
    body: str


def build_site(folder: Path, notebooks: Path = paths.NOTEBOOKS) -> list[Page]:
    """Write the site into `folder`, which is new, empty or an earlier site, and check its links."""
    if folder.is_dir() and any(folder.iterdir()) and not (folder / _MARKER).exists():
        raise ClawkitError(f"{folder} holds other files.", "Name a new or empty folder.")
    pages = [_document("index.html", "", _readme())]
    pages += [_lesson(path) for path in sorted(notebooks.glob("*.ipynb"))]
    pages += [
        _document(f"docs/{path.stem}.html", "Manual", path.read_text(encoding="utf-8"))
        for path in sorted(paths.DOCS.glob("*.md"))
    ]
    sections = {page.section: [p for p in pages if p.section == page.section] for page in pages}
    storage.write_atomic(folder / _MARKER, "")
    for page in pages:
        html = render(
            "site.html",
            title=page.title,
            page=page,
            sections=sections,
            root="../" * page.path.count("/"),
        )
        storage.write_atomic(folder / page.path, html)
    style = (paths.DATA / "pages" / "style.css").read_text(encoding="utf-8")
    storage.write_atomic(folder / "style.css", style + code_styles())
    for image in (paths.DOCS / "images").glob("*"):
        storage.write_atomic(folder / "docs" / "images" / image.name, image.read_bytes())
    if dead := dead_links(folder):
        raise ClawkitError(
            "The site has dead links:\n  " + "\n  ".join(dead), "Mend them in the source pages."
        )
    return pages


def _readme() -> str:
    if (paths.ASSETS / "README.md").is_file():
        return (paths.ASSETS / "README.md").read_text(encoding="utf-8")
    return metadata.metadata("clawkit")["Description"]


def _title(markdown: str) -> str:
    heading = re.search(r"(?m)^# (.+)", markdown)
    return heading[1].replace("`", "") if heading else "Untitled"


def _relink(url: str) -> str:
    """Pages become .html. Source files are no part of the site, so a link to one is dropped."""
    parts = urlsplit(url)
    if parts.scheme or not parts.path:
        return url
    stem, suffix = posixpath.splitext(parts.path.replace("README.md", "index.md"))
    if suffix in (".md", ".ipynb"):
        return parts._replace(path=f"{stem}.html").geturl()
    return url if suffix == ".png" else ""


def _document(path: str, section: str, markdown: str) -> Page:
    return Page(path, section, _title(markdown), markdown_html(markdown, _relink))


def _lesson(path: Path) -> Page:
    cells = nbformat.read(path, as_version=4).cells
    body = "\n".join(cell_html(cell, _relink) for cell in cells)
    return Page(f"notebooks/{path.stem}.html", "Lessons", _title(cells[0].source), body)


class _Links(HTMLParser):
    def __init__(self, html: str) -> None:
        super().__init__()
        self.targets: list[str] = []
        self.anchors = {""}
        self.feed(html)

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self.targets += [value for name, value in attrs if name in ("href", "src") and value]
        self.anchors |= {value for name, value in attrs if name == "id" and value}


def dead_links(folder: Path) -> list[str]:
    """Each link within the site whose file or anchor does not exist."""
    pages = {p.resolve(): _Links(p.read_text(encoding="utf-8")) for p in folder.rglob("*.html")}
    dead = []
    for path, links in pages.items():
        for url in map(urlsplit, links.targets):
            if url.scheme:
                continue
            target = (path.parent / unquote(url.path)).resolve() if url.path else path
            anchors = pages[target].anchors if target in pages else {""}
            if not target.is_file() or unquote(url.fragment) not in anchors:
                dead.append(f"{path.name}: {url.geturl()}")
    return dead
