"""What a cohort's confounds would be worth, from a table of groups and before any recording."""

from dataclasses import dataclass
from statistics import NormalDist

import numpy as np
import pandas as pd

from engine.confounds.cells import cell_name, confound_sets, cross, crossed_name, refuse_too_many
from engine.confounds.confound import Confound
from engine.confounds.curves import roc_table, threshold_table
from engine.confounds.independence import FEWEST_FREEDOM, FEWEST_SPEAKERS, SIGNIFICANCE
from engine.errors import VoxlensError
from engine.evaluation.auc import auc
from engine.evaluation.intervals import variance_factor
from engine.evaluation.target import Target, TargetKind
from engine.evaluation.units import Floats, Indices, Units, sum_by

SIZE, PREVALENCE = "size", "prevalence"
MOST_PEOPLE = 1e10
MOST_RECRUITMENT_STEPS = 30
BALANCED_C_AUC = 0.505
_NORMAL = NormalDist()
RANK_EFFICIENCY = 3 / np.pi
"""The share of the information in normal scores that their ranks keep."""


@dataclass(frozen=True)
class Plan:
    """Figures for a cohort large enough that its training and test folds have the same rates."""

    people: float
    prevalence: float
    c_auc: float
    cells: pd.DataFrame
    """The groups, those described alike merged: group, size, prevalence."""
    combinations: pd.DataFrame
    """For each confound, each pair and all crossed: confounds, cells, c_auc."""
    roc: pd.DataFrame
    thresholds: pd.DataFrame
    """Both as in an Assessment, without the model's curve."""
    recruitment: pd.DataFrame
    """Whom to add, the most useful first: group, recruit (cases or controls), people, c_auc (after
    this step and those above it). Each step brings one group to the overall prevalence."""
    effect: float
    """The AUC within groups that the next figures are for."""
    power: float
    people_needed: int | None
    """For held-out scores to pass the verdict with that power, in groups of these proportions.
    None where no group has both cases and controls, so that no number would do."""
    people_needed_cross_validated: int | None
    """The same for cross-validated scores, on the cautious reading that an audit takes."""
    new_cohort: pd.DataFrame
    """Enough people for that power, recruited afresh in groups of these proportions with a
    control for each case: group, and the pairs for held_out and for cross_validated scores."""


def plan_cohort(groups: pd.DataFrame, *, effect: float = 0.72, power: float = 0.85) -> Plan:
    """`groups` has `size`, `prevalence` (0 to 1), and a column for each thing that defines one."""
    if not 0.5 < effect < 1:
        raise VoxlensError(f"The effect must be an AUC above 0.5 and below 1, not {effect}.")
    if not 0.5 <= power < 1:
        raise VoxlensError(f"The power must be at least 0.5 and below 1, not {power}.")
    confounds, sizes, cases = _read_groups(groups)
    cells = cross(confounds, len(sizes))
    names = [cell_name(confounds, row) for row in np.unique(cells, return_index=True)[1]]
    cell_sizes, cell_cases = sum_by(cells, sizes), sum_by(cells, cases)
    rates = cell_cases / cell_sizes
    benchmark = _benchmark(cells, sizes, cases)
    combinations = []
    for chosen in confound_sets(confounds):
        coarser = cross(chosen, len(sizes))
        combinations.append(
            (crossed_name(chosen), coarser.max() + 1, _c_auc(coarser, sizes, cases))
        )
    return Plan(
        people=float(sizes.sum()),
        prevalence=benchmark.rate(),
        c_auc=_c_auc(cells, sizes, cases),
        cells=pd.DataFrame({"group": names, SIZE: cell_sizes, PREVALENCE: rates}),
        combinations=pd.DataFrame(combinations, columns=["confounds", "cells", "c_auc"]),
        roc=roc_table(None, [benchmark]),
        thresholds=threshold_table(None, [benchmark]),
        recruitment=_recruitment(names, cell_sizes, cell_cases),
        effect=effect,
        power=power,
        people_needed=_people_needed(cell_sizes, rates, effect, power, held_out=True),
        people_needed_cross_validated=_people_needed(
            cell_sizes, rates, effect, power, held_out=False
        ),
        new_cohort=_new_cohort(names, cell_sizes, effect, power),
    )


def _read_groups(groups: pd.DataFrame) -> tuple[list[Confound], Floats, Floats]:
    """The confounds, sizes and numbers of cases of the groups that hold anybody."""
    sizes = _numbers(groups, SIZE, MOST_PEOPLE, "a number of people")
    rates = _numbers(groups, PREVALENCE, 1, "a share from 0 to 1, such as 0.12 for 12%")
    descriptors = groups.drop(columns=[SIZE, PREVALENCE])[sizes > 0]
    sizes, cases = sizes[sizes > 0], (sizes * rates)[sizes > 0]
    if not 0 < cases.sum() < sizes.sum():
        raise VoxlensError(
            "The plan needs both cases and controls. Give some group a size above 0 and a "
            "prevalence between 0 and 1."
        )
    if descriptors.columns.empty:
        descriptors = pd.DataFrame({"group": np.arange(1, len(sizes) + 1)})
    confounds = [
        Confound.describing_groups(str(name), list(column.astype("string")))
        for name, column in descriptors.items()
    ]
    refuse_too_many(confounds, len(sizes))
    return confounds, sizes, cases


def _numbers(groups: pd.DataFrame, column: str, most: float, meaning: str) -> Floats:
    if list(groups.columns).count(column) != 1:
        raise VoxlensError(f"The table of groups needs one column named '{column}': {meaning}.")
    numbers = pd.to_numeric(groups[column], errors="coerce").to_numpy(float, na_value=np.nan)
    for row in np.flatnonzero(~((numbers >= 0) & (numbers <= most))):
        raise VoxlensError(
            f"The {column} of group {row + 1} is '{groups[column].iloc[row]}'. Give {meaning}."
        )
    return numbers


def _benchmark(cells: Indices, sizes: Floats, cases: Floats) -> Units:
    """Each group as two weighted units, its controls and its cases, scored with its cell's rate."""
    rates = (np.bincount(cells, cases) / np.bincount(cells, sizes)).round(12)[cells]
    return Units(
        target=Target("condition", TargetKind.BINARY, ("controls", "cases")),
        speakers=np.arange(2 * len(cells)),
        labels=np.repeat([0.0, 1.0], len(cells)),
        scores=np.tile(rates, 2),
        weights=np.r_[sizes - cases, cases],
        folds=np.zeros(2 * len(cells), dtype=np.int64),
        threshold=0.5,
        by_speaker=True,
    )


def _c_auc(cells: Indices, sizes: Floats, cases: Floats) -> float:
    units = _benchmark(cells, sizes, cases)
    return auc(units.labels, units.scores, units.weights)


def _recruitment(names: list[str], sizes: Floats, cases: Floats) -> pd.DataFrame:
    """Greedy: next comes the group that lowers the c-AUC most for each person added."""
    overall = cases.sum() / sizes.sum()
    shortfall = overall * sizes - cases
    more_cases = (shortfall / (1 - overall)).clip(0).round()
    more = more_cases + (-shortfall / overall).clip(0).round()
    # With very many groups, only those farthest from the overall rate are weighed up.
    farthest = np.argsort(-np.abs(shortfall), kind="stable")[:MOST_RECRUITMENT_STEPS]
    waiting = [group for group in farthest if more[group]]
    cells = np.arange(len(sizes))
    c_auc, steps = _c_auc(cells, sizes, cases), []
    while waiting and c_auc > BALANCED_C_AUC:
        trials = [
            (sizes + more * (cells == group), cases + more_cases * (cells == group))
            for group in waiting
        ]
        after = np.array([_c_auc(cells, *trial) for trial in trials])
        best = int(np.argmax((c_auc - after) / more[waiting]))
        if after[best] >= c_auc:
            break
        group, (sizes, cases), c_auc = waiting.pop(best), trials[best], after[best]
        recruit = "cases" if more_cases[group] else "controls"
        steps.append((names[group], recruit, int(more[group]), c_auc))
    return pd.DataFrame(steps, columns=["group", "recruit", "people", "c_auc"])


def _new_cohort(names: list[str], sizes: Floats, effect: float, power: float) -> pd.DataFrame:
    table = pd.DataFrame({"group": names})
    for column, held_out in (("held_out", True), ("cross_validated", False)):
        people = _people_needed(sizes, np.full(len(sizes), 0.5), effect, power, held_out=held_out)
        assert people
        # Rounding the running total keeps the sum, and spreads few pairs over many groups.
        reached = (np.ceil(people / 2) * sizes.cumsum() / sizes.sum()).round()
        table[column] = np.diff(reached, prepend=0).astype(int)
    return table[table["held_out"] + table["cross_validated"] > 0].reset_index(drop=True)


def _people_needed(
    sizes: Floats, rates: Floats, effect: float, power: float, *, held_out: bool
) -> int | None:
    """From the mean and variance of the verdict's products, for normal scores within groups."""
    shares, spread = sizes / sizes.sum(), rates * (1 - rates)
    if shares @ spread < 1e-9:
        return None
    separation = np.sqrt(2) * _NORMAL.inv_cdf(effect)
    mean = separation * (shares @ spread)
    square = shares @ (spread + separation**2 * spread * (1 - 3 * spread))
    bar = _NORMAL.inv_cdf(1 - SIGNIFICANCE) * np.sqrt(variance_factor(held_out))
    informative = (bar + _NORMAL.inv_cdf(power)) ** 2 * square / mean**2 / RANK_EFFICIENCY
    # The first person in each group only fixes its level.
    occupied = (1 - (1 - shares) ** informative).sum()
    return int(np.ceil(max(max(informative, FEWEST_FREEDOM) + occupied, FEWEST_SPEAKERS)))
