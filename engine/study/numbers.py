"""Numbers as people type them."""

import re

import numpy as np
from numpy.typing import NDArray

from engine.study.tables import Table
from engine.text import folded

_MISSING = frozenset(
    {"", "na", "n/a", "n.a.", "#n/a", "<na>", "nan", "null", "-", "–", "—", ".", "?"}
)
_NUMBER = re.compile(
    r"[+-]?(\d+(?:([ '’.,])\d{3}(?:\2\d{3})*)?(?:(?!\2)[.,]\d*)?|[.,]\d+)(e[+-]?\d{1,3})? ?%?"
)
_MAYBE_THOUSANDS = re.compile(r"[+-]?[1-9]\d{0,2}[.,]\d{3}")


def is_missing(text: str) -> bool:
    return folded(text) in _MISSING


def numeric_share(texts: list[str]) -> float:
    """How much of a column, missing values aside, reads as a number."""
    spellings = [_plain(text) for text in set(texts) if not is_missing(text)]
    return sum(bool(_NUMBER.fullmatch(text)) for text in spellings) / max(1, len(spellings))


def read_numbers(table: Table, column: str) -> NDArray[np.float64]:
    """NaN where missing. Decimal commas, thousands and percentages are understood."""
    texts = table.texts(column)
    spellings = {text: _plain(text) for text in dict.fromkeys(texts) if not is_missing(text)}
    decimal_marks = {_evident_decimal_mark(plain) for plain in spellings.values()} - {""}
    values = {}
    for text, plain in spellings.items():
        if not _NUMBER.fullmatch(plain) or np.isinf(_value(plain, _evident_decimal_mark(plain))):
            raise table.fault(
                texts.index(text),
                column,
                f"{text!r} is not a number. Correct it, or leave it blank.",
            )
        mark = _evident_decimal_mark(plain)
        if _MAYBE_THOUSANDS.fullmatch(plain):
            if len(decimal_marks) == 1:
                [mark] = decimal_marks
            # Files with semicolons come from places where a point may group thousands.
            elif "." in plain and table.delimiter != ";":
                mark = "."
            else:
                raise table.fault(
                    texts.index(text),
                    column,
                    f"{text!r} could be {_value(plain, plain[-4]):g} or {_value(plain, ''):g}. "
                    "Write it with no thousands separator, or with one more decimal.",
                )
        values[text] = _value(plain, mark)
    return np.array([values.get(text, np.nan) for text in texts])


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
