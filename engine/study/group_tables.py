"""A recruitment plan as people type it: a row a group, with its size and how many are cases."""

from pathlib import Path

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from engine.confounds.planner import PREVALENCE, SIZE
from engine.errors import VoxlensError
from engine.files import PathLike
from engine.findings import Finding
from engine.study.categories import read_categories
from engine.study.numbers import read_numbers
from engine.study.tables import Table, read_table
from engine.text import column_key

_SIZES = (SIZE, "n", "people", "participants", "speakers", "count", "total")
_SHARES = (PREVALENCE, "rate")
_PERCENTAGES = ("prevalence %", "prevalence (%)", "rate %", "rate (%)", "percent")
_CASES, _CONTROLS = "cases", "controls"
_FIGURES = (*_SIZES, *_SHARES, *_PERCENTAGES, _CASES, _CONTROLS)


def read_plan(path: PathLike) -> tuple[pd.DataFrame, list[Finding]]:
    """The groups, and what was merged or passed over in reading them.

    They have `size`, `prevalence` from 0 to 1, and as text each other column, which defines them.
    """
    return _groups(read_table(path, _FIGURES))


def typed_groups(frame: pd.DataFrame) -> pd.DataFrame:
    """The same for a DataFrame, whose columns and figures may be spelt as a file's."""
    if {SIZE, PREVALENCE} <= set(frame.select_dtypes("number")):
        return frame
    cells = frame.astype("string").fillna("").to_numpy().tolist()
    rows = list(range(1, len(frame) + 1))
    return _groups(Table(Path("The plan"), tuple(map(str, frame.columns)), cells, rows))[0]


def census_as_plan(census: pd.DataFrame) -> pd.DataFrame:
    """An assessment's census as a table that `read_plan` takes, whatever its confounds' names."""
    if census.empty:
        return census
    names = [f"{n} group" if column_key(n) in _FIGURES else n for n in map(str, census.index.names)]
    return census.rename_axis(names).reset_index()


def _groups(table: Table) -> tuple[pd.DataFrame, list[Finding]]:
    size = _first_of(table, _SIZES)
    share = _first_of(table, _SHARES + _PERCENTAGES)
    if not (size or table.has(_CONTROLS)) or not ((share and size) or table.has(_CASES)):
        raise VoxlensError(
            f"{table.path}: A plan needs the columns {SIZE} and {PREVALENCE} (or {_CASES} and "
            f"{_CONTROLS}), beside those that define the groups. It has: {', '.join(table.names)}. "
            "If each row is a person, audit the table first: its result leads to a plan."
        )
    sizes = _amounts(table, size) if size else _amounts(table, _CASES) + _amounts(table, _CONTROLS)
    if share and size:
        rates = _shares(table, share)
    else:
        rates = _amounts(table, _CASES) / np.where(sizes > 0, sizes, 1)
    for index in np.flatnonzero(rates > 1)[:1]:
        raise table.fault(index, share or _CASES, "That is more than the whole group. Correct it.")
    figures = {name for name in table.names if column_key(name) in _FIGURES}
    read = {
        name: read_categories(table, name) for name in table.names if name and name not in figures
    }
    descriptors = {name: categories.values for name, categories in read.items()}
    findings = [*table.findings, *(found for each in read.values() for found in each.findings)]
    return pd.DataFrame({**descriptors, SIZE: sizes, PREVALENCE: rates}), findings


def _first_of(table: Table, columns: tuple[str, ...]) -> str | None:
    return next(filter(table.has, columns), None)


def _amounts(table: Table, column: str) -> NDArray[np.float64]:
    numbers = read_numbers(table, column)
    for index in np.flatnonzero(~(numbers >= 0))[:1]:
        raise table.fault(index, column, "Give a number from 0 up.")
    return numbers


def _shares(table: Table, column: str) -> NDArray[np.float64]:
    """Percentages with no sign are evident from the header, or from most being above 1."""
    numbers = _amounts(table, column)
    unsigned = np.array(["%" not in text for text in table.texts(column)])
    if column in _PERCENTAGES or (numbers[unsigned] > 1).sum() > unsigned.sum() / 2:
        return np.where(unsigned, numbers / 100, numbers)
    return numbers
