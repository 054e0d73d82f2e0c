"""The fonts of charts and of the PDF, which cover Latin, Greek and Cyrillic."""

from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING

from engine.reports.drawing.shapes import POINTS_AN_INCH, TEXT_SIZE, printable

if TYPE_CHECKING:
    from PIL.ImageFont import FreeTypeFont

SANS, BOLD, SERIF = "DejaVuSans", "DejaVuSans-Bold", "DejaVuSerif-Bold"
_MEASURED_AT = 200


def font_file(name: str) -> Path:
    """Matplotlib ships them on every platform, and need not be imported for it."""
    package = find_spec("matplotlib")
    assert package is not None
    return Path(str(package.origin)).parent / "mpl-data" / "fonts" / "ttf" / f"{name}.ttf"


def text_width(words: str, size: float = TEXT_SIZE) -> float:
    """In inches."""
    return sum(map(_advance, printable(words))) * size / POINTS_AN_INCH


@cache
def _advance(letter: str) -> float:
    return _sans().getlength(letter) / _MEASURED_AT


@cache
def _sans() -> "FreeTypeFont":
    from PIL import ImageFont

    return ImageFont.truetype(font_file(SANS), _MEASURED_AT, layout_engine=ImageFont.Layout.BASIC)
