"""The rows of a sheet that hold data: below the header, and above any totals and notes."""

import re
import unicodedata
from dataclasses import dataclass
from itertools import compress
from pathlib import Path

from engine.errors import VoxlensError
from engine.limits import LONGEST_CELL, MOST_TABLE_CELLS
from engine.study.sheets.delimited import TOO_LONG
from engine.study.sheets.sheet import Grid, Sheet, check_extent
from engine.text import folded

# Our own exports put an apostrophe before text that a spreadsheet would run as a formula.
FORMULA_GUARD = re.compile(r"^'(?='*[=+\-@\t\r])")
# Copying from web pages and from Windows's file dialogs leaves these around a value.
_INVISIBLE = " \x1a\u200b\u200e\u200f\u202a\u202c\u2060\ufeff"
_SUMMARY_ROWS = frozenset({"average", "grand total", "mean", "sum", "total", "totals"})
_NOTE_HEADING = re.compile(r"(notes?|sources?|legend|key|abbreviations) ?(:|\. |\.?$)|[*†]|# |```")
_FILE_NAME = re.compile(r".*\.[a-z]\w\w\w?", re.DOTALL)


@dataclass(frozen=True)
class Body:
    names: tuple[str, ...]
    cells: Grid
    rows: list[int]
    closing: dict[int, str]
    """The first cell of each row of totals or notes, by the row's number."""


def body_of(sheet: Sheet, header: int, path: Path) -> Body:
    """`header` is a place in the sheet's grid."""
    grid = sheet.grid
    check_extent(path, len(grid), len(grid[header]), MOST_TABLE_CELLS)
    names = _trimmed(grid[header], path, header + sheet.first_row)
    width, all_named = len(names), all(names)
    cells, rows = [], []
    for number, raw in enumerate(grid[header + 1 :], start=header + 1 + sheet.first_row):
        if not any(raw):
            continue
        row = _trimmed(raw, path, number)
        # A legend beside the table is under no name. A header recurs where tables were joined.
        if any(row if all_named else compress(row, names)) and row != names:
            cells.append(row)
            rows.append(number)
    end = _end_of_data(cells, rows) if width > 1 else len(cells)
    closing = {rows[at]: next(filter(None, cells[at])) for at in range(end, len(cells))}
    del cells[end:], rows[end:]
    if not cells:
        raise VoxlensError(f"{path}: The table has a header but no rows. Add the data.")
    for number, row in zip(rows, cells, strict=True):
        if len(row) != width:
            if any(row[width:]):
                raise VoxlensError(
                    f"{path}, row {number}: The row has more cells than the header. "
                    f"Put quotation marks around any value that contains {sheet.delimiter!r}."
                )
            row[:] = row[:width] + [""] * (width - len(row))
    return Body(tuple(names), cells, rows, closing)


def _end_of_data(cells: Grid, rows: list[int]) -> int:
    """A cell on its own may be a row that was left unfinished, unless it follows a sure note."""
    end = len(cells)
    for place in range(len(cells) - 1, 0, -1):
        first, *others = filter(None, cells[place])
        text = folded(first)
        alone = not others and not _FILE_NAME.fullmatch(text)
        heading = _NOTE_HEADING.match(text)
        if (
            (text.rstrip(":") in _SUMMARY_ROWS and not any(each[0].isalpha() for each in others))
            or (heading and (alone or " " in text[heading.end() :]))
            or (alone and _is_prose(text, after_gap=rows[place] > rows[place - 1] + 1))
        ):
            end = place
        elif not alone:
            break
    return end


def _is_prose(text: str, after_gap: bool) -> bool:
    return len(text.split()) >= (2 if after_gap or text.endswith(".") else 5)


def _trimmed(row: list[str], path: Path, number: int) -> list[str]:
    whole = "".join(row)
    if len(whole) > LONGEST_CELL and max(map(len, row)) > LONGEST_CELL:
        raise VoxlensError(f"{path}, row {number}: {TOO_LONG} Shorten it.")
    cells = list(map(str.strip, row))
    if not whole.isascii() or "\x1a" in whole:
        cells = [unicodedata.normalize("NFC", cell.strip(_INVISIBLE)) for cell in cells]
    return [FORMULA_GUARD.sub("", cell) for cell in cells] if "'" in whole else cells
