"""Planning a cohort before the first recording."""

from pathlib import Path

import pandas as pd

from engine.confounds.planner import plan_cohort
from engine.files import PathLike, check_outputs
from engine.findings import Finding
from engine.reports.results import PlanResults
from engine.reports.writing import result_paths, write_results
from engine.study.group_tables import read_plan, typed_groups
from resources import RESOURCES

EXAMPLE = RESOURCES / "planner" / "illustrative_groups.csv"
ILLUSTRATIVE = "This example is illustrative: its rates are made up, and describe no population."


def plan(
    groups: PathLike | pd.DataFrame,
    *,
    effect: float = 0.72,
    power: float = 0.85,
    out: PathLike | None = None,
    pdf: bool = False,
    figures: bool = False,
) -> PlanResults:
    """The c-AUC that a cohort would have, whom to recruit next, and how many the verdict needs.

    `groups` has a row a group: `size`, `prevalence`, and columns such as sex and age. The word
    `example` gives an illustrative one. `effect` is the AUC expected within groups.
    """
    name, sources, findings = "a plan", [], list[Finding]()
    if isinstance(groups, pd.DataFrame):
        groups = typed_groups(groups)
    else:
        path = EXAMPLE if str(groups) == "example" else Path(groups)
        name, sources = path.name, [path]
        groups, findings = read_plan(path)
    if out is not None:
        check_outputs(result_paths(out), sources)
    notices = (ILLUSTRATIVE,) if EXAMPLE in sources else tuple(each.message for each in findings)
    results = PlanResults(name, plan_cohort(groups, effect=effect, power=power), notices)
    if out is not None:
        write_results(results, out, pdf=pdf, figures=figures)
    return results
