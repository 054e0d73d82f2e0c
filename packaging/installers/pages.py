"""The web pages that an installer carries, which need no network."""

from pathlib import Path

from jinja2 import Environment, FileSystemLoader

from installers.tools import PACKAGING

_TEMPLATES = Environment(loader=FileSystemLoader(PACKAGING / "pages"), autoescape=True)


def render_page(template: str, page: Path, **values: object) -> None:
    page.parent.mkdir(parents=True, exist_ok=True)
    page.write_text(_TEMPLATES.get_template(template).render(values), encoding="utf-8")
