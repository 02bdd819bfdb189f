"""The executed course and the manual as a static site."""

from __future__ import annotations

import base64
import posixpath
import re
from dataclasses import dataclass
from html.parser import HTMLParser
from importlib import metadata
from pathlib import Path
from urllib.parse import unquote, urlsplit

from clawkit import paths, storage
from clawkit.errors import ClawkitError
from clawkit.learn import course
from clawkit.view.html import render
from clawkit.workshop.publishing.pages import cell_html, cells_on_route, markdown_html, styles

# Every page's menu starts like this, and the style sheet has these colours.
_MARK = r'index\.html"[^>]*>[^<]*</a>\s*<p>Lessons</p>|\A[^<]*--panel: #\w+; --rule: #'


@dataclass(frozen=True)
class Page:
    path: str
    section: str
    title: str
    body: str


def build_site(folder: Path, notebooks: Path | None = None, force: bool = False) -> list[Page]:
    """Write the site into `folder`, with the course's lessons or only those in `notebooks`."""
    route = course.lessons()
    if notebooks:
        route = [course.Lesson(path) for path in sorted(notebooks.glob("*.ipynb"))]
    if not route:
        raise ClawkitError(f"{notebooks} holds no notebooks.", "Fill it with `clawkit refresh`.")
    readme = _readme()
    pages = [_document("index.html", "", readme, route)]
    pages += [_lesson(lesson, route) for lesson in route]
    pages += [
        _document(f"docs/{path.stem}.html", "Manual", path.read_text(encoding="utf-8"), route)
        for path in manual(readme)
    ]
    sections = {page.section: [p for p in pages if p.section == page.section] for page in pages}
    files = {"style.css": styles()}
    for page in pages:
        root = "../" * page.path.count("/")
        files[page.path] = render(
            "site.html", title=page.title, page=page, sections=sections, root=root
        )
    if dead := dead_links(files):
        raise ClawkitError(
            "The site has dead links:\n  " + "\n  ".join(dead), "Mend them in the source pages."
        )
    storage.require_own([folder / name for name in files], _MARK, force)
    for name, text in files.items():
        storage.write_atomic(folder / name, text)
    return pages


def manual(readme: str) -> list[Path]:
    """The pages under docs/, in the order of the README's table of them; any others come last."""
    tables = re.findall(r"(?m)(?:^\|.*\n?)+", readme)
    links = [re.findall(r"\]\(docs/([^)#]+\.md)", table) for table in tables]
    listed = max(links, key=lambda names: len(set(names)), default=[])
    pages = sorted(paths.DOCS.glob("*.md"))
    return sorted(pages, key=lambda page: [*listed, page.name].index(page.name))


def _readme() -> str:
    if (paths.ASSETS / "README.md").is_file():
        return (paths.ASSETS / "README.md").read_text(encoding="utf-8")
    return metadata.metadata("clawkit")["Description"]


def _title(markdown: str) -> str:
    heading = re.search(r"(?m)^# (.+)", markdown)
    return heading[1].replace("`", "") if heading else "Untitled"


def _relink(url: str) -> str:
    """Pages become .html and pictures are inlined. A link to a source file is dropped."""
    parts = urlsplit(url)
    if parts.scheme or not parts.path:
        return url
    stem, suffix = posixpath.splitext(parts.path.replace("README.md", "index.md"))
    if suffix in (".md", ".ipynb"):
        return parts._replace(path=f"{stem}.html").geturl()
    if suffix != ".png":
        return ""
    picture = paths.DOCS / "images" / posixpath.basename(parts.path)
    if not picture.is_file():
        return url
    return f"data:image/png;base64,{base64.b64encode(picture.read_bytes()).decode()}"


def _document(path: str, section: str, markdown: str, route: list[course.Lesson]) -> Page:
    body = markdown_html(course.relink(markdown, route), _relink)
    return Page(path, section, _title(markdown), body)


def _lesson(lesson: course.Lesson, route: list[course.Lesson]) -> Page:
    cells = cells_on_route(lesson, route)
    body = "\n".join(cell_html(cell, _relink) for cell in cells)
    title = _title(cells[0].source if cells else "")
    return Page(f"notebooks/{lesson.notebook.stem}.html", "Lessons", title, body)


class _Links(HTMLParser):
    def __init__(self, html: str) -> None:
        super().__init__()
        self.targets: list[str] = []
        self.anchors = {""}
        self.feed(html)

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self.targets += [value for name, value in attrs if name in ("href", "src") and value]
        self.anchors |= {value for name, value in attrs if name == "id" and value}


def dead_links(files: dict[str, str]) -> list[str]:
    """Each link among these files, given by name and text, whose file or anchor does not exist."""
    pages = {name: _Links(text) for name, text in files.items()}
    dead = []
    for name, links in pages.items():
        for url in (url for url in map(urlsplit, links.targets) if not url.scheme):
            beside = posixpath.join(posixpath.dirname(name), unquote(url.path))
            target = pages.get(posixpath.normpath(beside) if url.path else name)
            if not target or unquote(url.fragment) not in target.anchors:
                dead.append(f"{name}: {url.geturl()}")
    return dead
