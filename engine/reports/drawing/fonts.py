"""The fonts of charts and of the PDF, which cover Latin, Greek and Cyrillic."""

# mypy: disable-error-code="import-untyped"

from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING

from engine.reports.drawing.shapes import POINTS_AN_INCH, TEXT_SIZE, on_one_line

if TYPE_CHECKING:
    from PIL.ImageFont import FreeTypeFont

SANS, BOLD, SERIF = "DejaVuSans", "DejaVuSans-Bold", "DejaVuSerif-Bold"
_MEASURED_AT = 200


def _font_file(name: str) -> Path:
    """Matplotlib ships them on every platform, and need not be imported for it."""
    package = find_spec("matplotlib")
    assert package is not None
    return Path(str(package.origin)).parent / "mpl-data" / "fonts" / "ttf" / f"{name}.ttf"


@cache
def register_pdf_fonts() -> None:
    from reportlab.pdfbase import pdfmetrics, ttfonts

    for name in (SANS, BOLD, SERIF):
        pdfmetrics.registerFont(ttfonts.TTFont(name, _font_file(name)))


def text_width(words: str, size: float = TEXT_SIZE) -> float:
    """In inches."""
    return sum(map(_advance, on_one_line(words))) * size / POINTS_AN_INCH


@cache
def _advance(letter: str) -> float:
    return _sans().getlength(letter) / _MEASURED_AT


@cache
def _sans() -> "FreeTypeFont":
    from PIL import ImageFont

    return ImageFont.truetype(_font_file(SANS), _MEASURED_AT, layout_engine=ImageFont.Layout.BASIC)
