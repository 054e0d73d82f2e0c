"""The terms through which confounds may act on a score or a label."""

from collections.abc import Sequence
from itertools import combinations

import numpy as np

from engine.confounds.cells import cross
from engine.confounds.confound import Confound
from engine.evaluation.units import Floats, Indices, renumber

MOST_SPLINE_TERMS = 24
MOST_CELLS_WITH_CURVES = 24
SPEAKERS_A_TERM = 4
"""A cell gets a curve of its own when it has this many speakers for each term of it."""


def categorical_cells(confounds: Sequence[Confound], rows: int) -> Indices:
    """The cells of the confounds that are not numbers. Numbers are never cut into bands here."""
    return cross([confound for confound in confounds if confound.numbers is None], rows)


def indicators(index: Indices) -> Floats:
    return (index[:, None] == np.unique(index)).astype(float)


def smooth_terms(numbers: Sequence[Floats], cells: Indices, speakers: Indices) -> list[Floats]:
    """Blocks of columns: for each number a shared curve and a stiffer one in each large cell, and
    for each pair of numbers a surface. They bend more freely as the cohort grows.
    """
    count = len(np.unique(speakers))
    root = np.cbrt(count)
    shared = min(round(2 * root / np.sqrt(len(numbers) or 1)), count // 6, MOST_SPLINE_TERMS)
    own = 1 if count < 30 else 2 if count < 100 else int(np.clip(round(root / 2), 3, 6))
    cell_speakers = np.bincount(np.unique(speakers * len(cells) + cells) % len(cells))
    largest = np.argsort(-cell_speakers, kind="stable")[:MOST_CELLS_WITH_CURVES]
    blocks = []
    for number in numbers:
        blocks.append(natural_spline(number, max(shared, 1)))
        for cell in largest if len(cell_speakers) > 1 else ():
            terms = min(own, cell_speakers[cell] // (SPEAKERS_A_TERM * len(numbers)))
            if terms:
                block = np.zeros((len(cells), terms))
                curve = natural_spline(number[cells == cell], terms)
                block[cells == cell, : curve.shape[1]] = curve
                blocks.append(block)
    side = max(1, round(own / np.sqrt(max(len(numbers) - 1, 1))))
    for pair in combinations(numbers, 2):
        first, second = (natural_spline(number, side) for number in pair)
        blocks.append((first[:, :, None] * second[:, None, :]).reshape(len(cells), -1))
    return blocks


def natural_spline(values: Floats, terms: int) -> Floats:
    """Up to `terms` centred columns: a natural cubic spline with knots at quantiles."""
    if np.ptp(values) == 0:
        return np.zeros((len(values), 0))
    level = renumber(values)
    if level.max() <= terms:
        columns = indicators(level)[:, 1:]
    else:
        scaled = (values - values.min()) / np.ptp(values)
        knots = np.unique(np.quantile(scaled, np.linspace(0, 1, terms + 1)))
        beyond = (scaled[:, None] - knots[:-1]).clip(0)
        cubes = beyond * beyond * beyond / (1 - knots[:-1])
        columns = np.column_stack([scaled, cubes[:, :-1] - cubes[:, -1:]])
    return columns - columns.mean(axis=0)
