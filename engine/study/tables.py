"""Reading a spreadsheet as people save it, into columns of text."""

import csv
import io
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path

from engine.errors import VoxlensError
from engine.files import PathLike
from engine.text import decode, folded, read_bytes

_WORKBOOK_SUFFIXES = frozenset({".ods", ".xls", ".xlsm", ".xlsx"})
TABLE_SUFFIXES = _WORKBOOK_SUFFIXES | {".csv", ".tsv", ".txt"}
MOST_ROWS = 2_000_000
_DELIMITERS = ",;\t|"
_ROWS_ABOVE_HEADER = 50
# Our own exports put an apostrophe before text that a spreadsheet would run as a formula.
_FORMULA_GUARD = re.compile(r"^'(?=[=+\-@\t\r])")

Grid = list[list[str]]


@dataclass(frozen=True)
class Table:
    path: Path
    names: tuple[str, ...]
    cells: Grid
    rows: list[int]
    """The number that a spreadsheet shows beside each row of `cells`."""
    delimiter: str = ""

    def __len__(self) -> int:
        return len(self.rows)

    @property
    def title(self) -> str:
        """With its folder's name where its own says little, but never the whole path."""
        generic = folded(self.path.stem) in {"cohort", "data", "labels", "metadata", "table"}
        return f"{self.path.resolve().parent.name}/{self.path.name}" if generic else self.path.name

    def has(self, column: str) -> bool:
        return _header_key(column) in map(_header_key, self.names)

    def texts(self, column: str) -> list[str]:
        """A column by its name, in any letter case."""
        places = [
            i for i, name in enumerate(self.names) if _header_key(name) == _header_key(column)
        ]
        if not places:
            raise VoxlensError(
                f"{self.path}: There is no column called {column!r}. Add it, or name one of: "
                f"{', '.join(filter(None, self.names))}."
            )
        if len(places) > 1:
            raise VoxlensError(f"{self.path}: Two columns are called {column!r}. Rename one.")
        return [row[places[0]] for row in self.cells]

    def take(self, indices: Iterable[int]) -> "Table":
        chosen = list(indices)
        return replace(
            self, cells=[self.cells[i] for i in chosen], rows=[self.rows[i] for i in chosen]
        )

    def fault(self, index: int, column: str, message: str) -> VoxlensError:
        return VoxlensError(f"{self.path}, row {self.rows[index]}, column {column!r}: {message}")


def read_table(path: PathLike, expected: Sequence[str]) -> Table:
    """The header is the first row that holds the most `expected` names; titles may precede it."""
    path = Path(path)
    content = read_bytes(path)
    wanted = {_header_key(name) for name in expected}
    if path.suffix.lower() in _WORKBOOK_SUFFIXES:
        grid = max(_sheets(content, path), key=lambda sheet: _find_header(sheet, wanted)[0])
        return _table(path, grid, wanted, "")
    text = decode(content, path)
    try:
        delimiter = max(
            _DELIMITERS,
            key=lambda each: _find_header(_split(text, each, _ROWS_ABOVE_HEADER), wanted)[:2],
        )
        grid = _split(text, delimiter, MOST_ROWS + 1, strict=True)
    except csv.Error as error:
        raise VoxlensError(
            f"{path}: This is not a well-formed table ({error}). Look for a stray quotation mark, "
            "or save it again as CSV or XLSX."
        ) from error
    return _table(path, grid, wanted, delimiter)


def _split(text: str, delimiter: str, rows: int, *, strict: bool = False) -> Grid:
    lines = io.StringIO(text, newline="")
    # Spaces after a closing quote are harmless, yet a strict reader refuses them.
    tidy = (
        re.sub(rf'" +(?=[{delimiter}\r\n]|$)', '"', line) if '" ' in line else line
        for line in lines
    )
    reader = csv.reader(tidy, delimiter=delimiter, skipinitialspace=True, strict=strict)
    return list(islice(reader, rows))


def _sheets(content: bytes, path: Path) -> list[Grid]:
    from python_calamine import CalamineError, CalamineWorkbook

    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(content))
        sheets = [
            book.get_sheet_by_name(name).to_python(skip_empty_area=False, nrows=MOST_ROWS + 1)
            for name in book.sheet_names
        ]
    except CalamineError as error:
        raise VoxlensError(
            f"{path}: This workbook cannot be read ({error}). Save it again as XLSX or CSV."
        ) from error
    return [[[_as_shown(cell) for cell in row] for row in sheet] for sheet in sheets] or [[]]


def _as_shown(cell: object) -> str:
    return str(int(cell)) if isinstance(cell, float) and cell.is_integer() else str(cell)


def _find_header(grid: Grid, wanted: set[str]) -> tuple[int, int, int]:
    """How many wanted names the likeliest header has, how many names in all, and its place."""
    top = [set(map(_header_key, row)) - {""} for row in grid[:_ROWS_ABOVE_HEADER]]
    widest = max(map(len, top), default=0)
    place = max(
        range(len(top)),
        key=lambda i: (len(top[i] & wanted), 2 * len(top[i]) > widest),
        default=None,
    )
    return (0, 0, 0) if place is None else (len(top[place] & wanted), len(top[place]), place)


def _table(path: Path, grid: Grid, wanted: set[str], delimiter: str) -> Table:
    if len(grid) > MOST_ROWS:
        raise VoxlensError(f"{path}: The table has over {MOST_ROWS:,} rows. Split it.")
    _, width, place = _find_header(grid, wanted)
    if not width:
        raise VoxlensError(f"{path}: The table is empty. It needs a header row, then the data.")
    names = _trimmed(grid[place])
    cells, rows = [], []
    for number, raw in enumerate(grid[place + 1 :], start=place + 2):
        row = _trimmed(raw)
        if any(row[len(names) :]):
            raise VoxlensError(
                f"{path}, row {number}: The row has more cells than the header. "
                f"Put quotation marks around any value that contains {delimiter!r}."
            )
        # A header comes again where tables were pasted together.
        if any(row) and row != names:
            cells.append(row[: len(names)] + [""] * (len(names) - len(row)))
            rows.append(number)
    if not cells:
        raise VoxlensError(f"{path}: The table has a header but no rows. Add the data.")
    return Table(path, tuple(names), cells, rows, delimiter)


def _trimmed(row: list[str]) -> list[str]:
    cells = [cell.strip().strip("\ufeff\u200b\x1a") for cell in row]
    return [_FORMULA_GUARD.sub("", cell) if cell[:1] == "'" else cell for cell in cells]


def _header_key(name: str) -> str:
    return folded(name.replace("\ufeff", "").replace("_", " "))
