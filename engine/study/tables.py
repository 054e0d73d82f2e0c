"""Reading a spreadsheet as people save it, into columns of text."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import islice
from pathlib import Path

from engine.errors import VoxlensError
from engine.files import PathLike
from engine.findings import Finding
from engine.study.workbooks import Grid, read_sheets
from engine.text import column_key, decode, folded, read_bytes

_WORKBOOK_SUFFIXES = frozenset({".ods", ".xls", ".xlsm", ".xlsx"})
TABLE_SUFFIXES = _WORKBOOK_SUFFIXES | {".csv", ".tsv", ".txt"}
MOST_ROWS = 2_000_000
_DELIMITERS = ",;\t|"
_ROWS_ABOVE_HEADER = 50
_HEAD_CHARACTERS = 100_000
_SUMMARY_ROWS = frozenset({"average", "grand total", "mean", "sum", "total", "totals"})
# Our own exports put an apostrophe before text that a spreadsheet would run as a formula.
FORMULA_GUARD = re.compile(r"^'(?='*[=+\-@\t\r])")


@dataclass(frozen=True)
class Listing:
    """What a study knows of a row's audio, beyond what a table could say."""

    path: Path
    cache: Path | None
    within: tuple[tuple[float, float], ...] | None
    obstacle: str


@dataclass(frozen=True)
class Table:
    path: Path
    names: tuple[str, ...]
    cells: Grid
    rows: list[int]
    """The number that a spreadsheet shows beside each row of `cells`."""
    delimiter: str = ""
    listings: Mapping[int, Listing] = field(default_factory=dict)
    """Of a study, by the numbers in `rows`."""
    findings: tuple[Finding, ...] = ()

    def __len__(self) -> int:
        return len(self.rows)

    @property
    def title(self) -> str:
        """With its folder's name where its own says little, but never the whole path."""
        generic = folded(self.path.stem) in {"cohort", "data", "labels", "metadata", "table"}
        return f"{self.path.resolve().parent.name}/{self.path.name}" if generic else self.path.name

    def has(self, column: str) -> bool:
        return column_key(column) in map(column_key, self.names)

    def texts(self, column: str) -> list[str]:
        """A column by its name, in any letter case."""
        place = self._place(column)
        return [row[place] for row in self.cells]

    def spelling(self, column: str) -> str:
        """A column's name as the header has it."""
        return self.names[self._place(column)]

    def _place(self, column: str) -> int:
        places = [i for i, name in enumerate(self.names) if column_key(name) == column_key(column)]
        if not places:
            raise VoxlensError(
                f"{self.path}: There is no column called {column!r}. Add it, or name one of: "
                f"{', '.join(filter(None, self.names))}."
            )
        if len(places) > 1:
            raise VoxlensError(f"{self.path}: Two columns are called {column!r}. Rename one.")
        return places[0]

    def require(self, *columns: str) -> None:
        for column in columns:
            self._place(column)

    def take(self, indices: Iterable[int]) -> "Table":
        chosen = list(indices)
        return replace(
            self, cells=[self.cells[i] for i in chosen], rows=[self.rows[i] for i in chosen]
        )

    def fault(self, index: int, column: str, message: str) -> VoxlensError:
        return VoxlensError(f"{self.path}, {self.place_of(index)}, column {column!r}: {message}")

    def place_of(self, index: int) -> str:
        """A study's rows have no numbers that its user could look up."""
        if self.listings:
            return f"{self.texts('file')[index]} of {self.texts('speaker')[index]}"
        return f"row {self.rows[index]}"


def read_table(path: PathLike, expected: Sequence[str]) -> Table:
    """The header is the first row that holds the most `expected` names; titles may precede it."""
    path = Path(path)
    content = read_bytes(path)
    wanted = {column_key(name) for name in expected}
    if path.suffix.lower() in _WORKBOOK_SUFFIXES:
        sheets = read_sheets(content, path, MOST_ROWS + 1)
        grid = max(sheets, key=lambda sheet: _find_header(sheet, wanted)[0], default=[])
        return _table(path, grid, wanted, "")
    text = decode(content)
    if "\0" in text:
        raise VoxlensError(f"{path}: This is not a table of text. Save it as CSV (UTF-8) or XLSX.")
    try:
        delimiter = max(_DELIMITERS, key=lambda each: _text_header(text, each, wanted)[:2])
        lines = _lines(text, delimiter)
        # Titles may be quoted any way. Below them, a stray quote would swallow rows in silence.
        titles = list(islice(_rows(lines, delimiter), _text_header(text, delimiter, wanted)[2]))
        grid = titles + list(islice(_rows(lines, delimiter, strict=True), MOST_ROWS + 1))
    except csv.Error as error:
        raise VoxlensError(
            f"{path}: This is not a well-formed table ({error}). Look for a stray quotation mark, "
            "or save it again as CSV or XLSX."
        ) from error
    return _table(path, grid, wanted, delimiter)


def _text_header(text: str, delimiter: str, wanted: set[str]) -> tuple[int, int, int]:
    top = islice(_rows(_lines(text[:_HEAD_CHARACTERS], delimiter), delimiter), _ROWS_ABOVE_HEADER)
    return _find_header(list(top), wanted)


def _lines(text: str, delimiter: str) -> Iterator[str]:
    """Without spaces after closing quotes, which are harmless but stop a strict reader."""
    padding = re.compile(rf'(?<!")" +(?=[{delimiter}\r\n]|$)')
    return (padding.sub('"', line) for line in io.StringIO(text, newline=""))


def _rows(lines: Iterator[str], delimiter: str, *, strict: bool = False) -> Iterator[list[str]]:
    return csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=strict)


def _find_header(grid: Grid, wanted: set[str]) -> tuple[int, int, int]:
    """How many wanted names the likeliest header has, how many names in all, and its place."""
    top = [set(map(column_key, row)) - {""} for row in grid[:_ROWS_ABOVE_HEADER]]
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
    while cells and _is_summary(cells[-1]):
        del cells[-1], rows[-1]
    if not cells:
        raise VoxlensError(f"{path}: The table has a header but no rows. Add the data.")
    return Table(path, tuple(names), cells, rows, delimiter)


def _is_summary(row: list[str]) -> bool:
    """Such as a spreadsheet's totals: the word, then only figures."""
    word, *figures = filter(None, row)
    return folded(word).rstrip(":") in _SUMMARY_ROWS and not any(f[0].isalpha() for f in figures)


def _trimmed(row: list[str]) -> list[str]:
    cells = [cell.strip().strip("\ufeff\u200b\x1a") for cell in row]
    return [FORMULA_GUARD.sub("", cell) if cell[:1] == "'" else cell for cell in cells]
