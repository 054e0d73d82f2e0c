"""Excel and OpenDocument workbooks."""

import io
import zipfile
import zlib
from pathlib import Path
from xml.etree.ElementTree import ParseError

from python_calamine import (
    CalamineError,
    CalamineSheet,
    CalamineWorkbook,
    CellError,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from engine.errors import VoxlensError
from engine.study.sheets.cell_formats import formatted_cells, uncalculated_cells
from engine.study.sheets.sheet import Grid, Sheet, number_text
from engine.study.sheets.workbook_parts import Parts, unpacked

_DAMAGE = (
    CalamineError, zipfile.BadZipFile, zlib.error, ParseError,
    EOFError, LookupError, OverflowError, RuntimeError, ValueError,
)  # fmt: skip


def read_workbook(content: bytes, path: Path) -> list[Sheet]:
    try:
        parts = unpacked(content, path) if content.startswith(b"PK") else Parts()
        book = CalamineWorkbook.from_filelike(io.BytesIO(content))
        return [
            _sheet(
                book.get_sheet_by_name(about.name, load_merged_cells=not parts.open_document),
                parts,
                hidden=about.visible != SheetVisibleEnum.Visible,
            )
            for about in book.sheets_metadata
            if about.typ == SheetTypeEnum.WorkSheet
        ]
    except BaseException as error:
        # A panic in the library's Rust is no Exception, and its class cannot be imported.
        if not isinstance(error, _DAMAGE) and type(error).__name__ != "PanicException":
            raise
        raise VoxlensError(
            f"{path}: This workbook cannot be read ({error}). Save it again as XLSX or CSV, with "
            "no password."
        ) from error


def _sheet(sheet: CalamineSheet, parts: Parts, hidden: bool) -> Sheet:
    rows = sheet.to_python(skip_empty_area=False, preserve_errors=True)
    grid = [[cell if isinstance(cell, str) else _as_shown(cell) for cell in row] for row in rows]
    xml = parts.sheets.get(sheet.name, b"")
    for row, column, show in formatted_cells(xml, parts.styles):
        if row < len(rows) and column < len(rows[row]):
            number = rows[row][column]
            if isinstance(number, float):
                grid[row][column] = show(number)
    if not parts.open_document:
        _fill_merged(grid, sheet.merged_cell_ranges)
    return Sheet(grid, sheet.name, hidden, uncalculated=uncalculated_cells(xml))


def _fill_merged(grid: Grid, ranges: list[tuple[tuple[int, int], tuple[int, int]]]) -> None:
    """A value merged down a participant's rows is stored in the first of them alone."""
    for (top, left), (bottom, _) in ranges:
        for row in grid[top + 1 : bottom + 1]:
            row[left : left + 1] = grid[top][left : left + 1]


def _as_shown(cell: object) -> str:
    if isinstance(cell, float):
        return number_text(cell)
    if isinstance(cell, CellError):
        return cell.value
    return str(cell).upper() if isinstance(cell, bool) else str(cell)
