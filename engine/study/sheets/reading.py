"""The one sheet of a file that holds the table."""

from collections.abc import Set
from pathlib import Path

from engine.errors import VoxlensError
from engine.phrases import in_words
from engine.study.sheets.apart import OLD_EXCEL, SPSS, read_apart
from engine.study.sheets.delimited import read_delimited
from engine.study.sheets.sheet import Sheet, find_header
from engine.text import read_bytes

_ZIP_START = b"PK\x03\x04"
_BINARY_STARTS = {b"$FL2": SPSS, b"$FL3": SPSS, b"\xd0\xcf\x11\xe0": OLD_EXCEL}


def read_sheets(path: Path, wanted: Set[str]) -> list[Sheet]:
    """Told apart by content, since survey tools call their text files .xls."""
    content = read_bytes(path)
    if kind := _BINARY_STARTS.get(content[:4]):
        return read_apart(kind, content, path)
    if content.startswith(_ZIP_START):
        from engine.study.sheets.workbooks import read_workbook

        return read_workbook(content, path)
    return [read_delimited(content, path, wanted)]


def choose_sheet(
    sheets: list[Sheet], wanted: Set[str], path: Path, first_of_equals: bool
) -> tuple[Sheet, list[str]]:
    """The one with the most wanted names, and the names of others that seem to hold data too."""
    fits = [_fit(sheet, wanted) for sheet in sheets]
    best = max(fits, default=None)
    equals = [sheet for sheet, fit in zip(sheets, fits, strict=True) if fit == best]
    if best is None:
        return Sheet([]), []
    chosen = equals[0]
    if best[1] and not first_of_equals and any(each.grid != chosen.grid for each in equals[1:]):
        raise VoxlensError(
            f"{path}: The sheets {in_words([repr(each.name) for each in equals])} could each be "
            "the table. Put their rows on one sheet, or hide those that are not to be read."
        )
    return chosen, [
        sheet.name
        for sheet, (has_rows, found, visible) in zip(sheets, fits, strict=True)
        if has_rows and found > 1 and visible and sheet not in equals
    ]


def _fit(sheet: Sheet, wanted: Set[str]) -> tuple[bool, int, bool]:
    """Whether it has rows under wanted names, how many such names, and whether it is shown."""
    found, _, place = find_header(sheet.grid, wanted)
    return bool(found) and len(sheet.grid) > place + 1, found, not sheet.hidden
