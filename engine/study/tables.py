"""Reading a spreadsheet as people save it, into columns of text."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path

from engine.errors import VoxlensError
from engine.files import PathLike
from engine.findings import Finding
from engine.phrases import in_words, listed
from engine.study.cache import CachePlace
from engine.study.sheets.body import body_of
from engine.study.sheets.reading import choose_sheet, read_sheets
from engine.study.sheets.sheet import Grid, find_header
from engine.text import column_key, folded


@dataclass(frozen=True)
class Listing:
    """What a study knows of a row's audio, beyond what a table could say."""

    path: Path
    cache: CachePlace | None
    within: tuple[tuple[float, float], ...] | None
    obstacle: str
    drafted: bool
    """Whether `within` rests on turns that no person has accepted."""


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
    codes: Mapping[int, Mapping[str, str]] = field(default_factory=dict)
    """By a column's place, the number that each of SPSS's value labels stands for."""
    uncalculated: Mapping[int, int] = field(default_factory=dict)
    """By a column's place, a row whose formula was saved with no result."""

    def __len__(self) -> int:
        return len(self.rows)

    @property
    def title(self) -> str:
        """With its folder's name where its own says little, but never the whole path."""
        generic = folded(self.path.stem) in {"cohort", "data", "labels", "metadata", "table"}
        return f"{self.path.resolve().parent.name}/{self.path.name}" if generic else self.path.name

    def has(self, column: str) -> bool:
        return column_key(column) in self._places

    def texts(self, column: str) -> list[str]:
        """A column by its name, in any letter case."""
        place = self._place(column)
        if place in self.uncalculated:
            raise VoxlensError(
                f"{self.path}, row {self.uncalculated[place]}, column {column!r}: The formula was "
                "saved without its result. Open the workbook in a spreadsheet and save it again."
            )
        return [row[place] for row in self.cells]

    def codes_of(self, column: str) -> Mapping[str, str]:
        return self.codes.get(self._place(column), {})

    def coded_texts(self, column: str) -> list[str]:
        """With SPSS's numbers in place of their labels."""
        texts, codes = self.texts(column), self.codes_of(column)
        return [codes.get(text, text) for text in texts] if codes else texts

    def spelling(self, column: str) -> str:
        """A column's name as the header has it."""
        return self.names[self._place(column)]

    @cached_property
    def _places(self) -> dict[str, list[int]]:
        places = defaultdict(list)
        for place, name in enumerate(self.names):
            places[column_key(name)].append(place)
        return dict(places)

    def _place(self, column: str) -> int:
        if not self.has(column):
            raise VoxlensError(
                f"{self.path}: There is no column called {column!r}. Add it, or name one of: "
                f"{listed(filter(None, self.names), 60)}."
            )
        first, *others = self._places[column_key(column)]
        # Joining two tables repeats the columns that they share.
        if any(row[first] != row[other] for other in others for row in self.cells):
            raise VoxlensError(
                f"{self.path}: Two columns are called {column!r}, and they differ. Rename one."
            )
        return first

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
            row = self.cells[index]
            return f"{row[self._place('file')]} of {row[self._place('speaker')]}"
        return f"row {self.rows[index]}"

    def places_of(self, indices: Iterable[int]) -> str:
        """The first few from the top, and how many more there are."""
        return listed(map(self.place_of, sorted(indices, key=self.rows.__getitem__)))


def read_table(path: PathLike, expected: Sequence[str], *, first_of_equals: bool = False) -> Table:
    """The header is the first row that holds the most `expected` names; titles may precede it.

    Sheets that fit equally well are refused, unless the caller knows to take the first.
    """
    path, wanted = Path(path), {column_key(name) for name in expected}
    sheet, unread = choose_sheet(read_sheets(path, wanted), wanted, path, first_of_equals)
    _, width, header = find_header(sheet.grid, wanted)
    if not width:
        raise VoxlensError(f"{path}: The table is empty. It needs a header row, then the data.")
    body = body_of(sheet, header, path)
    findings = []
    if unread:
        message = f"Only the sheet {sheet.name!r} was read, not {in_words([*map(repr, unread)])}."
        findings.append(Finding("sheets_passed_over", message))
    if body.closing:
        rows = listed(f"row {number} ({text[:40]})" for number, text in body.closing.items())
        message = f"Below the table, these were taken for totals or notes, and not read: {rows}."
        findings.append(Finding("rows_passed_over", message))
    uncalculated = {
        place: row
        for row, place in sorted(sheet.uncalculated, reverse=True)
        if body.rows[0] <= row <= body.rows[-1]
    }
    return Table(
        path,
        body.names,
        body.cells,
        body.rows,
        sheet.delimiter,
        findings=tuple(findings),
        codes=sheet.codes,
        uncalculated=uncalculated,
    )
