"""A document as one HTML file."""

import base64

import jinja2

from engine.reports import palette
from engine.reports.document import Chart, Document
from engine.reports.drawing.svg import as_svg
from resources import RESOURCES


def render_html(document: Document, *, linked: bool = False) -> bytes:
    """`linked` says that the files to which its tables lead are written beside it."""
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(RESOURCES / "templates"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    page = environment.get_template("report.html").render(
        document=document,
        linked=linked,
        palette=palette,
        kind=lambda block: type(block).__name__,
        image_address=_image_address,
    )
    return page.encode(errors="replace")


def _image_address(chart: Chart) -> str:
    # As images, the charts cannot clash over identifiers or styles, and readers can save them.
    return "data:image/svg+xml;base64," + base64.b64encode(as_svg(chart.draw())).decode()
