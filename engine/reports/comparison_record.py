"""A comparison for programs: its list in results.json, its tables, and its recipes' folders."""

import re
from dataclasses import asdict

import pandas as pd

from engine.reports.results import Comparison, Standing

OWN_FOLDERS = "recipes"
_LONGEST_NAME = 60


def folder_of(standing: Standing) -> str:
    """The rank keeps names apart that differ only in case, or in what a path cannot hold."""
    name = re.sub(r"[^\w+-]", "_", standing.recipe[:_LONGEST_NAME], flags=re.ASCII)
    return f"{OWN_FOLDERS}/{standing.rank}-{name}"


def comparison_list(comparison: Comparison) -> list[dict[str, object]]:
    ranked: list[dict[str, object]] = [
        {
            "rank": each.rank,
            "recipe": each.recipe,
            "ranked_by": comparison.metric,
            "metrics": each.results.assessment.metrics,
            "difference": each.difference,
            "shown_worse": each.shown_worse,
            "verdict": each.results.assessment.verdict.outcome,
            "p_value": each.results.assessment.verdict.p_value,
            "report": f"{folder_of(each)}/report.html",
            "error": None,
        }
        for each in comparison.standings
    ]
    blank = dict.fromkeys(ranked[0])
    return ranked + [
        blank | {"recipe": recipe, "error": error} for recipe, error in comparison.failures.items()
    ]


def comparison_table(comparison: Comparison | None) -> pd.DataFrame:
    """The list, with three columns for each estimate."""
    rows = []
    for entry in comparison_list(comparison) if comparison else ():
        metrics, difference = entry.pop("metrics"), entry.pop("difference")
        estimates = {**metrics, "difference": difference} if isinstance(metrics, dict) else {}
        rows.append(
            entry
            | {
                f"{name}_{part}".removesuffix("_value"): number
                for name, estimate in estimates.items()
                if estimate
                for part, number in asdict(estimate).items()
            }
        )
    return pd.DataFrame(rows).astype({"rank": "Int64"} if rows else {})
