"""The figures and their captions."""

from collections.abc import Iterator
from dataclasses import asdict
from functools import partial

import pandas as pd

from engine.evaluation.estimate import Estimate
from engine.evaluation.target import TargetKind
from engine.phrases import counted
from engine.reports import palette, wording
from engine.reports.charts.curves import draw_roc, draw_thresholds
from engine.reports.charts.embedding_map import draw_embedding_map
from engine.reports.charts.rows import Reference, draw_bars, draw_forest
from engine.reports.document import Block, Chart
from engine.reports.results import Results
from engine.reports.selection import headline_groups, largest, omission


def roc(results: Results) -> Iterator[Block]:
    assessment = results.assessment
    if assessment.roc.empty:
        return
    legend = _legend(results)
    legend["confounds"] += f"\nc-AUC {wording.inline(assessment.benchmark['c_auc'])}"
    if assessment.metrics:
        legend["model"] += f"\nAUC {wording.inline(assessment.metrics['auc'])}"
    yield Chart(
        "roc",
        "Positives found against false alarms over all thresholds (ROC), with the area under each "
        "curve and its 95% interval. The dashed curve needs no speech; it is a mean over folds.",
        partial(draw_roc, assessment.roc, legend),
    )


def comparison(results: Results) -> Iterator[Block]:
    """Stands in for the ROC curves where a target has none."""
    assessment = results.assessment
    sources = [
        ("Model", "", assessment.metrics, palette.MODEL),
        (wording.benchmark_name(results), "c_", assessment.benchmark, palette.CONFOUNDS),
    ]
    errors = results.target.kind is TargetKind.NUMBER
    rows = [
        {"heading": wording.metric_name(key), "label": label, "colour": colour, "hollow": False}
        | {"text": wording.inline(estimate), **asdict(estimate)}
        for key in (name.removeprefix("c_") for name in assessment.benchmark)
        for label, prefix, estimates, colour in sources
        if (estimate := estimates.get(prefix + key))
    ]
    if rows and results.target.kind is not TargetKind.BINARY:
        axis_label = "Error (lower is better)" if errors else "Value (1 is best)"
        caption = "Overall performance, with 95% intervals."
        yield Chart("comparison", caption, partial(draw_forest, pd.DataFrame(rows), axis_label, ()))


def rates(results: Results) -> Iterator[Block]:
    target, cells = results.target, results.assessment.cells.dropna(subset="rate")
    if len(cells) < 2:
        return
    rows = [
        {
            "heading": "",
            "label": str(cell.cell),
            "value": cell.rate,
            "text": f"{wording.rate(cell.rate, target)} ({counted(cell.speakers, 'speaker')})",
        }
        for cell in largest(cells).itertuples()
    ]
    mean = (cells["rate"] * cells["units"]).sum() / cells["units"].sum()
    overall = Reference(f"Whole cohort ({wording.rate(mean, target)})", mean, palette.INK)
    shares = target.kind is TargetKind.BINARY
    yield Chart(
        "rates",
        "How the label varies with the confounds. The more the bars differ, the better a model "
        "can do by recognising who is speaking." + omission(cells, "cells"),
        partial(draw_bars, pd.DataFrame(rows), wording.rate_name(target), overall, shares=shares),
    )


def groups(results: Results) -> Iterator[Block]:
    every_group, key = headline_groups(results), wording.headline_metric(results.target)
    if every_group["value"].isna().all():
        return
    shown, name = largest(every_group), wording.metric_name(key)
    rows = shown.assign(
        heading=shown["confound"],
        label=[f"{row.group} (n = {row.speakers:,})" for row in shown.itertuples()],
        text=[wording.inline(Estimate.in_row(row)) for row in shown.itertuples()],
        colour=palette.MODEL,
        hollow=shown["small"].astype(bool),
    )
    references = [Reference("Whole cohort", results.assessment.metrics[key].value, palette.MODEL)]
    caption = f"The model’s {name} within each group of n speakers, with 95% intervals."
    if key == "auc":
        references.append(Reference("Chance", 0.5, palette.CHANCE))
        caption += " A model that hears only a confound falls towards chance inside its groups."
    if rows["hollow"].any():
        caption += " Hollow points are groups too small to rely on."
    yield Chart(
        "groups",
        caption + omission(every_group, "groups"),
        partial(draw_forest, rows, f"{name} within the group", references),
    )


def thresholds(results: Results) -> Iterator[Block]:
    curves = results.assessment.thresholds
    if curves.empty:
        return
    caption = (
        "Performance at each decision threshold. The left edge calls everyone positive and the "
        "right edge nobody. Chance is a score drawn at random between 0 and 1."
    )
    if results.assessment.metrics and "model" not in set(curves["curve"]):
        caption += " The model is not drawn, since its scores are not probabilities."
    yield Chart("thresholds", caption, partial(draw_thresholds, curves, _legend(results)))


def embedding_map(results: Results) -> Iterator[Block]:
    if results.embedding_map is None:
        return
    yield Chart(
        "map",
        "The speakers’ embeddings in two dimensions (UMAP), drawn afresh within ever narrower "
        "groups. Above they are coloured by a confound, below by the target: whichever separates "
        "more cleanly is the easier for a model to hear. Distances between clusters mean little.",
        partial(draw_embedding_map, results.embedding_map),
    )


def _legend(results: Results) -> dict[str, str]:
    return {"model": "Model", "confounds": wording.benchmark_name(results), "chance": "Chance"}
