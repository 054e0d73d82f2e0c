"""Findings about the rows that a result leaves out, and the audio that it heard only in part."""

from collections.abc import Iterable
from pathlib import PureWindowsPath

import numpy as np

from engine.evaluation.units import Mask
from engine.findings import Finding
from engine.phrases import listed
from engine.study.cohort import BLANK_TARGET, REPEATED_ROW, Cohort

MANY_EXCLUDED = 0.1
_TIMES_THE_OTHERS = 3
_BY_CHANCE = 0.01
_MOST_NAMED = 5


def exclusion_findings(cohort: Cohort) -> list[Finding]:
    """Labelled rows that were left out. If they are many, or of one class, the rest may mislead."""
    labelled = ~np.isin(cohort.reasons, [BLANK_TARGET, REPEATED_ROW]) & ~cohort.is_baseline
    lost = labelled & (cohort.reasons != "")
    if not lost.any():
        return []
    classes = {
        name: own
        for index, name in enumerate(cohort.target.classes)
        if (own := labelled & (cohort.labels == index)).any()
    }
    groups = {"": labelled} | classes
    worst = max(groups, key=lambda name: lost[groups[name]].mean())
    own = groups[worst]
    kind = "excluded"
    message = f"{lost.sum():,} of {labelled.sum():,} labelled rows were left out"
    if lost[own].mean() >= MANY_EXCLUDED:
        kind = "many_excluded"
        message += f", among them {lost[own].mean():.0%} of the class {worst}" * bool(worst)
    elif worst and _falls_mostly_on(own[labelled], lost[labelled], len(classes)):
        kind = "excluded_from_one_class"
        message += f", {lost[own].sum():,} of them from the class {worst}"
    if cohort.table.has(cohort.columns.file):
        files = np.array(cohort.table.texts(cohort.columns.file), dtype=object)[lost]
        message += f" ({_named(files)})" if any(files) else ""
    reasons, counts = np.unique(cohort.reasons[lost].astype(str), return_counts=True)
    return [Finding(kind, f"{message}. The commonest reason: {reasons[counts.argmax()]}")]


def cut_off_findings(notices: Iterable[tuple[str, str]]) -> list[Finding]:
    """From each recording's name and what its decoder had to say."""
    return [
        Finding("cut_off_audio", f"{_named([name])}: {notice}")
        for name, notice in sorted(set(notices))
    ]


def _falls_mostly_on(own: Mask, lost: Mask, classes: int) -> bool:
    """By more than chance would give to any one class."""
    if lost[own].mean() < _TIMES_THE_OTHERS * lost[~own].mean():
        return False
    from scipy.special import bdtrc

    as_many_or_more = bdtrc(lost[own].sum() - 1, lost.sum(), own.mean())
    return bool(classes * as_many_or_more < _BY_CHANCE)


def _named(files: Iterable[str]) -> str:
    """Without their folders: reports get passed on."""
    return listed(sorted(PureWindowsPath(file).name for file in files if file), _MOST_NAMED)
