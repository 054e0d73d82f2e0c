"""CSV and its relatives."""

import csv
import io
import re
from collections.abc import Iterator, Set
from itertools import islice
from pathlib import Path

from engine.errors import VoxlensError
from engine.limits import LONGEST_CELL, MOST_TABLE_CELLS
from engine.study.sheets.sheet import HEADER_WITHIN_ROWS, Grid, Sheet, check_extent, find_header
from engine.text import decode

_DELIMITERS = ",;\t|"
_HEAD_CHARACTERS = 100_000
# Excel obeys this line, and does not count it as a row.
_DECLARED = re.compile(rf'"?sep=([{_DELIMITERS}])"?[{_DELIMITERS} ]*(?:\r\n?|\n)', re.IGNORECASE)
TOO_LONG = f"A cell is longer than {LONGEST_CELL:,} characters."


def read_delimited(content: bytes, path: Path, wanted: Set[str]) -> Sheet:
    text = decode(content, path)
    if "\0" in text:
        raise VoxlensError(f"{path}: This is not a table of text. Save it as CSV (UTF-8) or XLSX.")
    candidates = _DELIMITERS
    if declared := _DECLARED.match(text):
        candidates, text = declared[1] + candidates, text[declared.end() :]
    headers = {each: _header(text, each, wanted) for each in candidates}
    delimiter = max(headers, key=lambda each: headers[each][0])
    return Sheet(split_rows(text, path, delimiter, headers[delimiter][1]), delimiter=delimiter)


def split_rows(text: str, path: Path, delimiter: str, titles: int = 0) -> Grid:
    """The first rows, `titles`, may be quoted any way."""
    # Excel writes every row that was ever formatted, which can be a million.
    text = text.rstrip(f"{delimiter} \r\n")
    line_count = max(text.count("\n"), text.count("\r")) + 1
    check_extent(path, line_count, text.count(delimiter) // line_count + 1, MOST_TABLE_CELLS)
    lines, grid = _lines(text, delimiter), Grid()
    try:
        grid += islice(_rows(lines, delimiter), titles)
        # Below the titles, a stray quote would swallow rows in silence.
        grid += _rows(lines, delimiter, strict=True)
    except csv.Error as error:
        cause = TOO_LONG if "limit" in str(error) else f"The row is not well formed ({error})."
        raise VoxlensError(
            f"{path}, row {len(grid) + 1}: {cause} Look for a stray quotation mark, or save the "
            "table again as CSV or XLSX."
        ) from error
    return grid


def _header(text: str, delimiter: str, wanted: Set[str]) -> tuple[tuple[int, ...], int]:
    """How well this delimiter fits, and the header's place under it."""
    rows = _rows(_lines(text[:_HEAD_CHARACTERS], delimiter), delimiter)
    top = list(islice(rows, HEADER_WITHIN_ROWS))
    found, width, place = find_header(top, wanted)
    as_wide = sum(len(row) == len(top[place]) for row in top)
    return (found, width > 1, as_wide, width), place


def _lines(text: str, delimiter: str) -> Iterator[str]:
    """Without spaces after closing quotes, which are harmless but stop a strict reader."""
    return io.StringIO(re.sub(rf'"(?<!"") +(?=[{delimiter}\r\n]|$)', '"', text), newline="")


def _rows(lines: Iterator[str], delimiter: str, *, strict: bool = False) -> Iterator[list[str]]:
    return csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=strict)
