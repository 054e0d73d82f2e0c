"""The README and docs as web pages, for machines with no network and no Markdown reader."""

import shutil
from pathlib import Path
from urllib.parse import urlsplit

from markdown_it import MarkdownIt
from mdit_py_plugins.anchors import anchors_plugin

from installers.pages import render_page
from installers.tools import ROOT


def write_manual(folder: Path) -> None:
    markdown = MarkdownIt("commonmark").enable("table").use(anchors_plugin, max_level=4)
    markdown.normalizeLink = _as_page  # type: ignore[method-assign,assignment]
    shutil.copytree(ROOT / "docs" / "images", folder / "docs" / "images")
    for name in ("LICENSE", "CITATION.cff"):
        shutil.copy(ROOT / name, folder)
    for source in (*ROOT.glob("*.md"), *(ROOT / "docs").rglob("*.md")):
        text, place = source.read_text(encoding="utf-8"), source.relative_to(ROOT)
        page = _as_page(place.as_posix())
        render_page(
            "page.html",
            folder / page,
            title=text.partition("\n")[0].lstrip("# "),
            home=page != "index.html" and "../" * len(place.parent.parts) + "index.html",
            body=markdown.render(text),
        )


def _as_page(link: str) -> str:
    parts = urlsplit(link)
    if parts.netloc or not parts.path.endswith(".md"):
        return link
    page = parts.path.replace("README.md", "index.md").removesuffix(".md") + ".html"
    return parts._replace(path=page).geturl()
