"""Numbers as people type them."""

import math
import re

import numpy as np
from numpy.typing import NDArray

from engine.study.tables import Table
from engine.text import folded

_MISSING = frozenset(
    {"", "na", "n/a", "n.a.", "#n/a", "<na>", "nan", "null", "#null!", "-", "–", "—", ".", "?"}
)
_NUMBER = re.compile(
    r"[+-]?(\d+(?:([ '’.,])\d{3}(?:\2\d{3})*)?(?:(?!\2)[.,]\d*)?|[.,]\d+)(e[+-]?\d{1,3})? ?%?"
)
_MAYBE_THOUSANDS = re.compile(r"[+-]?[1-9]\d{0,2}[.,]\d{3}")
# What programs write, and nearly all that people do. It needs no thought.
_SIMPLE = re.compile(r"-?(?![1-9]\d{0,2}[.,]\d{3}$)\d{1,30}(?:([.,])\d+)?", re.ASCII)
_ROWS_SAMPLED = 200


def is_missing(text: str) -> bool:
    return folded(text) in _MISSING


def numeric_share(texts: list[str]) -> float:
    """How much of a column, missing values aside, reads as a number."""
    distinct = set(texts)
    odd = [_plain(text) for text in distinct if not _SIMPLE.fullmatch(text)]
    present = len(distinct) - sum(text in _MISSING for text in odd)
    words = sum(text not in _MISSING and not _NUMBER.fullmatch(text) for text in odd)
    return (present - words) / max(1, present)


def read_numbers(table: Table, column: str) -> NDArray[np.float64]:
    """NaN where missing. Decimal commas, thousands and percentages are understood."""
    texts = table.coded_texts(column)
    values, marks, unsure = {}, set(), {}
    for text in dict.fromkeys(texts):
        if simple := _SIMPLE.fullmatch(text):
            values[text] = float(text.replace(",", "."))
            marks.add(simple[1] or "")
        elif _MAYBE_THOUSANDS.fullmatch(plain := _plain(text)):
            unsure[text] = plain
        elif plain not in _MISSING:
            mark = _evident_decimal_mark(plain)
            if not _NUMBER.fullmatch(plain) or math.isinf(value := _value(plain, mark)):
                message = f"{text!r} is not a number. Correct it, or leave it blank."
                raise table.fault(texts.index(text), column, message)
            values[text] = value
            marks.add(mark)
    meanings = _meanings_of_marks(table, marks - {""}) if unsure else {}
    for text, plain in unsure.items():
        if (mark := plain[-4]) not in meanings:
            raise table.fault(
                texts.index(text),
                column,
                f"{text!r} could be {_value(plain, mark):g} or {_value(plain, ''):g}. "
                "Write it with no thousands separator, or with one more decimal.",
            )
        values[text] = _value(plain, meanings[mark])
    return np.array([values.get(text, np.nan) for text in texts])


def _meanings_of_marks(table: Table, in_column: set[str]) -> dict[str, str]:
    """For the mark in a number such as 1.234: itself for decimals, nothing for thousands.

    Only the column's own numbers can show that it groups thousands. That it marks decimals may
    also be shown by the other columns, or by the custom that goes with the file's delimiter.
    """
    if len(in_column) == 1:
        [mark] = in_column
        # A workbook's true numbers come with points, whatever was typed as text beside them.
        if mark == "," and not table.delimiter:
            return {",": ","}
        return {".": "", ",": ""} | {mark: mark}
    if table.delimiter == ",":
        return {".": "."}
    marks = _marks_in(table) or {"," if table.delimiter == ";" else "."}
    sure = {mark: mark for mark in marks if len(marks) == 1}
    return sure if table.delimiter else sure | {".": "."}


def _marks_in(table: Table) -> set[str]:
    """The evident decimal marks of a sample of rows."""
    sample = table.cells[:: len(table) // _ROWS_SAMPLED + 1]
    texts = map(_plain, {text for row in sample for text in row})
    return set(map(_evident_decimal_mark, filter(_NUMBER.fullmatch, texts))) - {""}


def _plain(text: str) -> str:
    return folded(text).replace("−", "-")


def _evident_decimal_mark(plain: str) -> str:
    marks = re.findall("[.,]", plain)
    if not marks or _MAYBE_THOUSANDS.fullmatch(plain) or marks.count(marks[-1]) > 1:
        return ""
    return str(marks[-1])


def _value(plain: str, decimal_mark: str) -> float:
    digits = re.sub(rf"[^\de+\-{decimal_mark}]", "", plain).replace(",", ".")
    return float(f"{digits}e-2" if plain.endswith("%") and "e" not in digits else digits)
