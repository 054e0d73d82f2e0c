"""What a sheet comes to. This is slow to import, so only a job's thread does so first."""

from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path

import pandas as pd

from desktop_app.pages.plan.sheet import Place, Sheet, figure_texts
from engine.confounds.cells import cell_name
from engine.confounds.confound import Confound
from engine.confounds.planner import MOST_PEOPLE, PREVALENCE, SIZE
from engine.errors import VoxlensError
from engine.reports.document import Block
from engine.reports.results import PlanResults
from engine.reports.sections.plan import combinations, new_cohort, recruitment
from engine.reports.sections.plan_summary import outlook
from engine.study.categories import read_categories
from engine.study.numbers import read_numbers
from engine.study.tables import Table
from engine.workflows.plan import plan

STEP_DIGITS = 4


class CellsError(VoxlensError):
    def __init__(self, faults: dict[Place, str]) -> None:
        (row, _), first = next(iter(faults.items()))
        others = len(faults) - 1
        more = f" {others:,} more {'cell is' if others == 1 else 'cells are'} marked."
        super().__init__(f"Row {row + 1}: {first}{more * bool(others)}")
        self.faults = faults


@dataclass(frozen=True)
class Forecast:
    results: PlanResults
    outlook: list[Block]
    recruitment: list[Block]
    new_cohort: list[Block]
    combinations: list[Block]
    steps: list[dict[Place, str]]
    """For each step of the recruitment, the cells that taking it would change."""


def forecast(sheet: Sheet, name: str, effect: float, power: float) -> Forecast:
    groups = _groups(sheet)
    results = replace(
        plan(groups, effect=effect, power=power),
        name=name,
        notices=(sheet.notice,) if sheet.notice else (),
    )
    return Forecast(
        results,
        list(outlook(results.plan)),
        list(recruitment(results.plan)),
        list(new_cohort(results.plan)),
        list(combinations(results.plan)),
        _steps(groups, results.plan.recruitment),
    )


def _groups(sheet: Sheet) -> pd.DataFrame:
    """Indexed by the sheet's rows, of which blank ones are passed over."""
    places = [place for place, row in enumerate(sheet.rows) if any(row)]
    at = sheet.size_column
    table = Table(Path(), sheet.columns, [list(sheet.rows[place]) for place in places], places)
    groups = pd.DataFrame(
        {name: read_categories(table, name).values for name in sheet.columns[:at]}, index=places
    )
    groups[SIZE] = [_number(row[at]) for row in table.cells]
    groups[PREVALENCE] = [_number(row[at + 1].removesuffix("%") + "%") for row in table.cells]
    faults = {
        (place, column): advice
        for column, name, most, advice in (
            (at, SIZE, MOST_PEOPLE, "Give the size as a number of people, such as 1200."),
            (at + 1, PREVALENCE, 1, "Give the prevalence as a percentage from 0 to 100."),
        )
        for place in groups.index[~groups[name].between(0, most)]
    }
    if faults:
        raise CellsError(dict(sorted(faults.items())))
    return groups


@lru_cache(maxsize=4096)
def _number(text: str) -> float:
    """Read as a file's would be, but alone, so that every bad cell can be marked."""
    try:
        return float(read_numbers(Table(Path(), ("cell",), [[text]], [1]), "cell")[0])
    except VoxlensError:
        return float("nan")


def _steps(groups: pd.DataFrame, recruits: pd.DataFrame) -> list[dict[Place, str]]:
    described = groups.drop(columns=[SIZE, PREVALENCE])
    confounds = [Confound.describing_groups(name, list(described[name])) for name in described]
    place_of = {cell_name(confounds, row): place for row, place in enumerate(groups.index)}
    steps = []
    for step in recruits.itertuples():
        place = place_of[step.group]
        size, prevalence = groups.loc[place, [SIZE, PREVALENCE]]
        cases = size * prevalence + step.people * (step.recruit == "cases")
        texts = figure_texts(size + step.people, cases / (size + step.people), STEP_DIGITS)
        steps.append({(place, at): text for at, text in enumerate(texts, len(confounds))})
    return steps
