"""Excel and OpenDocument workbooks as grids of text."""

import io
from pathlib import Path

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook

from engine.errors import VoxlensError

Grid = list[list[str]]


def read_sheets(content: bytes, path: Path, most_rows: int) -> list[Grid]:
    merges = path.suffix.lower() != ".ods"
    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(content))
        return [
            _grid(book.get_sheet_by_name(name, load_merged_cells=merges), most_rows, merges)
            for name in book.sheet_names
        ]
    except CalamineError as error:
        raise VoxlensError(
            f"{path}: This workbook cannot be read ({error}). Save it again as XLSX or CSV."
        ) from error


def _grid(sheet: CalamineSheet, most_rows: int, merges: bool) -> Grid:
    rows = sheet.to_python(skip_empty_area=False, nrows=most_rows)
    grid = [[_as_shown(cell) for cell in row] for row in rows]
    # A value merged down a participant's rows is stored in the first of them alone.
    for (top, left), (bottom, _) in sheet.merged_cell_ranges if merges else ():
        for row in grid[top + 1 : bottom + 1]:
            row[left : left + 1] = grid[top][left : left + 1]
    return grid


def _as_shown(cell: object) -> str:
    return str(int(cell)) if isinstance(cell, float) and cell.is_integer() else str(cell)
