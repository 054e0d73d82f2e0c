"""Findings that the group figures give rise to, and how they name groups."""

import pandas as pd

from engine.confounds.groups import FEWEST_IN_A_CLASS, FEWEST_SPEAKERS
from engine.evaluation.target import TargetKind
from engine.findings import Finding
from engine.phrases import counted, in_words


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
        named = [
            f"{row.confound} {row.group} ({counted(row.speakers, 'speaker')})" for row in small
        ]
        classes = "" if kind is TargetKind.NUMBER else f", with {FEWEST_IN_A_CLASS} on each side"
        message = (
            f"The figures within {in_words(named)} cannot be relied on: a group needs "
            f"{FEWEST_SPEAKERS} speakers{classes}. Merge groups or recruit more."
        )
        findings.append(Finding("small_group", message))
    return findings
