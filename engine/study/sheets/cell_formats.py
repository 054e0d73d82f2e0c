"""What an XLSX cell shows but its value does not say, which the workbook library leaves out."""

import re
from collections.abc import Callable, Iterator
from decimal import Decimal
from functools import partial
from xml.etree import ElementTree

from engine.study.sheets.sheet import number_text

Show = Callable[[float], str]

_BUILT_IN = {"9": "0%", "10": "0.00%"}
# Outside quoted text: a space as wide as a character, a filling, a locale or a colour.
_LAYOUT = re.compile(r'("[^"]*"|\\.)|[_*].|\[(?:\$-[^]]*|[A-Za-z]{3,}\d*)\]')
_PADDED = re.compile(r'((?:"[^"]*"|\\.)*)(0{2,30})')
_PERCENT = re.compile(r"[#0,.]+(?:\\?\s)?%")
_CELL = rb"<(?:\w+:)?c( [^<>]*)>"
_PLACE = re.compile(rb' r="([A-Z]{1,7})(\d{1,12})"')
_STYLE = re.compile(rb' s="(\d{1,9})"')
_NO_RESULT = re.compile(
    _CELL + rb"<(?:\w+:)?f\b[^<>]*>(?:[^<]*</(?:\w+:)?f>)?"
    rb"(?:<(?:\w+:)?v ?/?>(?:</(?:\w+:)?v>)?)?</(?:\w+:)?c>"
)


def formatted_cells(sheet: bytes, styles: bytes) -> Iterator[tuple[int, int, Show]]:
    """The row and column, from 0, of each id shown as 007 or P007, and of each percentage."""
    shows = _shows(styles) if sheet and styles else {}
    for cell in re.finditer(_CELL, sheet) if shows else ():
        style = _STYLE.search(cell[1])
        if (show := shows.get(int(style[1]) if style else 0)) and (at := _PLACE.search(cell[1])):
            yield int(at[2]) - 1, column_place(at[1]), show


def uncalculated_cells(sheet: bytes) -> set[tuple[int, int]]:
    """Scripts write formulas without their results, and those would pass for blank cells."""
    cells = _NO_RESULT.findall(sheet) if b"</f>" in sheet or b":f>" in sheet else ()
    places = (_PLACE.search(cell) for cell in cells if b't="str"' not in cell)
    return {(int(at[2]), column_place(at[1])) for at in places if at}


def column_place(letters: bytes) -> int:
    """A is 0."""
    return sum(26**power * (letter - 64) for power, letter in enumerate(reversed(letters))) - 1


def _shows(styles: bytes) -> dict[int, Show]:
    root = ElementTree.fromstring(styles)
    codes = _BUILT_IN | {
        each.get("numFmtId", ""): each.get("formatCode", "")
        for each in root.iterfind("{*}numFmts/{*}numFmt")
    }
    shows: dict[int, Show] = {}
    for number, style in enumerate(root.iterfind("{*}cellXfs/{*}xf")):
        code = codes.get(style.get("numFmtId", ""), "").partition(";")[0]
        code = _LAYOUT.sub(lambda part: part[1] or "", code)
        if padded := _PADDED.fullmatch(code):
            shows[number] = partial(_padded, re.sub(r'["\\]', "", padded[1]), len(padded[2]))
        elif _PERCENT.fullmatch(code):
            shows[number] = _percentage
    return shows


def _padded(prefix: str, digits: int, number: float) -> str:
    return prefix + number_text(number).zfill(digits) if number.is_integer() else repr(number)


def _percentage(number: float) -> str:
    return f"{Decimal(repr(number)).scaleb(2).normalize():f}%"
