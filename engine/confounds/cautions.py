"""Findings that the benchmark and the group figures give rise to."""

from collections.abc import Sequence

import pandas as pd

from engine.confounds.benchmark import Benchmark
from engine.confounds.groups import CHANCE, FEWEST_IN_A_CLASS, FEWEST_SPEAKERS
from engine.evaluation.target import TargetKind
from engine.findings import Finding

FAR_BELOW_CHANCE = {"auc": 0.25, "ccc": -0.5}
MOST_NAMED = 8


def confound_shift(benchmark: Benchmark) -> list[Finding]:
    """A benchmark whose whole interval is below chance, or whose value is far below it.

    Merely below chance is not enough. What a test fold has too much of, its training folds lack,
    so a cohort with no confounding at all falls a little short more often than not.
    """
    numeric = benchmark.units.target.kind is TargetKind.NUMBER
    metric = "ccc" if numeric else "auc"
    figure = benchmark.estimate(metric)
    if not (figure.high < CHANCE[metric] or figure.value <= FAR_BELOW_CHANCE[metric]):
        return []
    name = "concordance" if numeric else "c-AUC"
    advice = (
        "Check how the split was made."
        if benchmark.held_out
        else "Check how the folds were made; small or closely matched groups also cause this."
    )
    message = (
        f"The confound benchmark is below chance ({name} {figure.value:.2f}, against "
        f"{CHANCE[metric]:g}): the confounds go with the target one way in training and the other "
        f"way in testing, so compare the model with chance as well. {advice}"
    )
    return [Finding("confound_shift", message)]


def group_findings(groups: pd.DataFrame, kind: TargetKind) -> list[Finding]:
    """One finding for the groups at chance, and one for those too small to rely on."""
    metric, name = ("ccc", "concordance") if kind is TargetKind.NUMBER else ("auc", "AUC")
    rows = list(groups[groups["metric"] == metric].itertuples())
    findings = []
    if at_chance := [row for row in rows if row.at_chance]:
        named = [f"{row.confound} {row.group} ({name} {row.value:.2f})" for row in at_chance]
        message = (
            f"The model is no better than chance within {in_words(named)}. The overall figures "
            "do not describe these people."
        )
        findings.append(Finding("group_at_chance", message))
    if small := [row for row in rows if row.small]:
        named = [f"{row.confound} {row.group} ({speakers_in_words(row.speakers)})" for row in small]
        classes = "" if kind is TargetKind.NUMBER else f", with {FEWEST_IN_A_CLASS} on each side"
        message = (
            f"The figures within {in_words(named)} cannot be relied on: a group needs "
            f"{FEWEST_SPEAKERS} speakers{classes}. Merge groups or recruit more."
        )
        findings.append(Finding("small_group", message))
    return findings


def in_words(items: Sequence[str]) -> str:
    """A list as a sentence gives it, cut short when it is long."""
    if len(items) > MOST_NAMED:
        items = [*items[: MOST_NAMED - 1], f"{len(items) - MOST_NAMED + 1} more"]
    return " and ".join(filter(None, [", ".join(items[:-1]), *items[-1:]]))


def speakers_in_words(count: int) -> str:
    return f"{count:,} speaker{'' if count == 1 else 's'}"
