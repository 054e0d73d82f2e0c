"""A grid of text, and where its header is."""

from collections.abc import Mapping, Set
from dataclasses import dataclass, field
from pathlib import Path

from engine.errors import VoxlensError
from engine.limits import MOST_TABLE_COLUMNS, MOST_TABLE_ROWS
from engine.text import column_key

Grid = list[list[str]]
HEADER_WITHIN_ROWS = 50


@dataclass(frozen=True)
class Sheet:
    grid: Grid
    name: str = ""
    hidden: bool = False
    delimiter: str = ""
    first_row: int = 1
    """The number that its own program shows beside the grid's first row."""
    codes: Mapping[int, Mapping[str, str]] = field(default_factory=dict)
    """By column, the number that each of SPSS's value labels stands for."""
    uncalculated: Set[tuple[int, int]] = frozenset()
    """The row's number and the column's place of each formula that was saved with no result."""


def find_header(grid: Grid, wanted: Set[str]) -> tuple[int, int, int]:
    """How many wanted names the likeliest header has, how many names in all, and its place."""
    top = [
        set(map(column_key, set(row[:MOST_TABLE_COLUMNS]))) - {""}
        for row in grid[:HEADER_WITHIN_ROWS]
    ]
    widest = max(map(len, top), default=0)
    place = max(
        range(len(top)),
        key=lambda i: (len(top[i] & wanted), 2 * len(top[i]) > widest),
        default=None,
    )
    return (0, 0, 0) if place is None else (len(top[place] & wanted), len(top[place]), place)


def check_extent(path: Path, rows: int, columns: int, most_cells: int) -> None:
    if rows > MOST_TABLE_ROWS or columns > MOST_TABLE_COLUMNS or rows * columns > most_cells:
        raise VoxlensError(
            f"{path}: The table reaches row {rows:,} and column {columns:,}. The limits are "
            f"{MOST_TABLE_ROWS:,} rows, {MOST_TABLE_COLUMNS:,} columns and {most_cells:,} cells. "
            "Delete what lies outside the data, or split the table."
        )


def number_text(number: float) -> str:
    return str(int(number)) if number.is_integer() else repr(number)
