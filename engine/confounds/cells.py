"""Confounds crossed into cells."""

from collections.abc import Sequence
from itertools import combinations

import numpy as np
import pandas as pd

from engine.confounds.confound import Confound
from engine.errors import VoxlensError
from engine.evaluation.target import TargetKind
from engine.evaluation.units import Indices, Units, renumber
from engine.limits import MOST_CONFOUND_CELLS, MOST_CONFOUNDS

CROSSED = " × "


def cross(confounds: Sequence[Confound], rows: int) -> Indices:
    """Each row's cell, counting only cells that hold somebody. No confounds make one cell."""
    cells = np.zeros(rows, dtype=np.intp)
    for confound in confounds:
        cells = renumber(cells * len(confound.groups) + confound.codes)
    return cells


def crossed_name(confounds: Sequence[Confound]) -> str:
    return CROSSED.join(confound.name for confound in confounds)


def cell_name(confounds: Sequence[Confound], row: int) -> str:
    return ", ".join(f"{c.name} {c.groups[c.codes[row]]}" for c in confounds)


def confound_sets(confounds: Sequence[Confound]) -> list[tuple[Confound, ...]]:
    """Each confound alone, each pair, and all together."""
    sizes = sorted({1, 2, len(confounds)} - {0})
    return [chosen for size in sizes for chosen in combinations(confounds, size)]


def refuse_too_many(confounds: Sequence[Confound], rows: int) -> None:
    cells = cross(confounds, rows).max(initial=-1) + 1
    if cells > MOST_CONFOUND_CELLS or len(confounds) > MOST_CONFOUNDS:
        raise VoxlensError(
            f"Crossing {crossed_name(confounds)} makes {cells:,} cells from {len(confounds)} "
            f"confounds, and the limits are {MOST_CONFOUND_CELLS:,} cells and {MOST_CONFOUNDS} "
            "confounds. Give fewer confounds, or merge their values into fewer groups."
        )


def split_rows(index: Indices) -> list[Indices]:
    """The rows of each index that occurs, in order."""
    order = np.argsort(index, kind="stable")
    return np.split(order, np.flatnonzero(np.diff(index[order])) + 1)


def describe(units: Units) -> dict[str, float]:
    """The columns that say how large a cell or a group is."""
    return {"speakers": len(units.present), "units": len(units.labels), "rate": units.rate()}


def cell_table(recordings: Units, confounds: Sequence[Confound]) -> pd.DataFrame:
    cells = split_rows(cross(confounds, len(recordings.labels))) if confounds else []
    table = [
        {
            "cell": cell_name(confounds, rows[0]),
            **describe(recordings.take(rows).pooled()),
        }
        for rows in cells
    ]
    return pd.DataFrame(table, columns=["cell", "speakers", "units", "rate"])


def census(recordings: Units, confounds: Sequence[Confound]) -> pd.DataFrame:
    """How many people in each cell are cases and how many controls, unweighted."""
    if not (confounds and recordings.by_speaker and recordings.target.kind is TargetKind.BINARY):
        return pd.DataFrame(columns=["cases", "controls"])
    cells = cross(confounds, len(recordings.labels))
    people = np.unique(recordings.speakers * len(cells) + cells, return_index=True)[1]
    cases = np.bincount(cells[people], recordings.labels[people]).astype(int)
    firsts = np.unique(cells, return_index=True)[1]
    groups = pd.MultiIndex.from_arrays(
        [np.array(each.groups)[each.codes[firsts]] for each in confounds],
        names=[each.name for each in confounds],
    )
    return pd.DataFrame({"cases": cases, "controls": np.bincount(cells[people]) - cases}, groups)
