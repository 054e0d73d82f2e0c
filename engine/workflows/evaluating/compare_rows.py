"""Which recipes cost the others rows, since all are tested on the rows that all can score."""

from collections.abc import Callable, Mapping, Sequence

import numpy as np

from engine.classifiers.recipe import Recipe
from engine.errors import MissingWeightsError, VoxlensError
from engine.findings import Finding
from engine.phrases import in_words
from engine.workflows.evaluating.testbed import Run, Testbed
from engine.workflows.losses import MANY_EXCLUDED

_SET_ASIDE = "They were set aside as baselines."


def widest_testbed(
    recipes: Sequence[Recipe], prepare: Callable[[Sequence[Recipe]], Testbed]
) -> tuple[Testbed, dict[str, str]]:
    """For all the recipes, or else without those that leave nothing to test, and why they do."""
    try:
        return prepare(recipes), {}
    except MissingWeightsError:
        raise
    except VoxlensError as error:
        fault = error
    dropping = frozenset(each.name for each in recipes if each.windows.remainder == "drop")
    relative = frozenset(each.name for each in recipes if each.uses_baseline(False))
    for suspects in dict.fromkeys([dropping, relative, dropping | relative]):
        if 0 < len(suspects) < len(recipes):
            try:
                testbed = prepare([each for each in recipes if each.name not in suspects])
            except VoxlensError:
                continue
            reason = f"With it, no recipe could be tested. {in_a_report(fault, testbed)}"
            return testbed, dict.fromkeys(sorted(suspects), reason)
    raise fault


def in_a_report(error: Exception, testbed: Testbed) -> str:
    """Without the table's folder: reports get passed on."""
    table = testbed.listed.table
    words = str(error) if isinstance(error, VoxlensError) else repr(error)
    return words.replace(str(table.path), table.title)


def lost_rows(testbed: Testbed) -> dict[int, str]:
    """The listed rows that are not tested, and why."""
    cohort = testbed.heard.cohort
    lost = np.setdiff1d(testbed.listed.kept, cohort.kept).tolist()
    return {row: str(cohort.reasons[row]) or _SET_ASIDE for row in lost}


def rows_lost_by(testbed: Testbed, run: Run) -> frozenset[int]:
    """Those of the lost rows that this run's recipe could not have scored by itself either."""
    heard = run.heard
    return frozenset(
        row
        for row in lost_rows(testbed)
        if heard.analyses[row].obstacle
        or (heard.relative and heard.baseline(row).obstacle)
        or (heard.recipe.baseline and heard.cohort.is_baseline[row])
    )


def row_costs(testbed: Testbed, lost_by: Mapping[str, frozenset[int]]) -> tuple[Finding, ...]:
    """Of each set of recipes that loses many rows which some other recipe could score."""
    reasons, listed = lost_rows(testbed), len(testbed.listed.kept)
    by_all = frozenset.intersection(*lost_by.values())
    culprits: dict[frozenset[int], list[str]] = {}
    for name, rows in lost_by.items():
        culprits.setdefault(rows - by_all, []).append(name)
    findings = []
    for rows, names in culprits.items():
        if len(rows) >= MANY_EXCLUDED * listed:
            own = sorted(reasons[row] for row in rows)
            message = (
                f"Because of {in_words(names)}, every recipe lost {len(rows):,} of {listed:,} "
                f"rows. The commonest reason: {max(dict.fromkeys(own), key=own.count)} Leave "
                f"{'them' if names[1:] else 'it'} out to test the others on those rows too."
            )
            findings.append(Finding("recipe_costs_rows", message))
    return tuple(findings)
