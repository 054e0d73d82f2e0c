"""The report on a cohort that is still to be recruited."""

from collections.abc import Iterator
from functools import partial

import pandas as pd

from engine.confounds.planner import Plan
from engine.phrases import counted, in_words
from engine.reports import palette, wording
from engine.reports.charts.curves import draw_roc, draw_thresholds
from engine.reports.charts.rows import Reference, draw_bars
from engine.reports.document import Block, Chart, Paragraph, Table
from engine.reports.selection import largest, omission

_LEGEND = {"confounds": "Confounds alone", "chance": "Chance"}


def recruitment(plan: Plan) -> Iterator[Block]:
    if plan.recruitment.empty:
        yield Paragraph("Nobody in particular: more of any one group would not lower the c-AUC.")
        return
    steps = plan.recruitment
    yield Table(
        "People to add, the most useful first.",
        ["Group", "Recruit", "People", "Added so far", "c-AUC after"],
        [
            [step.group, step.recruit, f"{step.people:,}", f"{total:,}", wording.number(step.c_auc)]
            for step, total in zip(steps.itertuples(), steps["people"].cumsum(), strict=True)
        ],
        text_columns=2,
        note=f"Each step brings one group to the cohort’s overall prevalence. {all_steps(plan)}",
    )


def all_steps(plan: Plan) -> str:
    steps = plan.recruitment
    totals = steps.groupby("recruit")["people"].sum()
    whom = [counted(people, str(kind).removesuffix("s")) for kind, people in totals.items()]
    return (
        f"Together the steps add {in_words(whom)}, and the c-AUC falls to "
        f"{wording.number(steps['c_auc'].iloc[-1])}."
    )


def new_cohort(plan: Plan) -> Iterator[Block]:
    yield Table(
        "Cases and controls to recruit, if you start afresh.",
        ["Group", "To test a finished model", "To cross-validate"],
        [
            [group, *(f"{count:,} of each" for count in pairs)]
            for group, *pairs in plan.new_cohort.itertuples(index=False)
        ],
        note=f"{afresh(plan)} Where a group is a band, as of age, match each pair closely.",
    )


def afresh(plan: Plan) -> str:
    held_out, cross_validated = 2 * plan.new_cohort[["held_out", "cross_validated"]].sum()
    return (
        "With a control for each case in every group, the c-AUC is 0.5, and a new cohort needs "
        f"{held_out:,} people to test a finished model, or {cross_validated:,} to cross-validate."
    )


def figures(plan: Plan) -> Iterator[Block]:
    legend = _LEGEND | {"confounds": f"Confounds alone\nc-AUC {wording.number(plan.c_auc)}"}
    yield Chart(
        "roc",
        "What a model would reach by recognising each person’s group, and hearing nothing else.",
        partial(draw_roc, plan.roc, legend),
    )
    cells = largest(plan.cells.assign(speakers=plan.cells["size"]))
    texts = [f"{row.prevalence:.1%} of {row.size:,.0f}" for row in cells.itertuples()]
    rows = pd.DataFrame(
        {"heading": "", "label": cells["group"], "value": cells["prevalence"], "text": texts}
    )
    overall = Reference(f"Whole cohort ({plan.prevalence:.1%})", plan.prevalence, palette.INK)
    yield Chart(
        "rates",
        "The share of cases in each group. The c-AUC is 0.5 when the bars are all alike."
        + omission(plan.cells, "cells"),
        partial(draw_bars, rows, "Share of cases", overall, shares=True),
    )
    yield Chart(
        "thresholds",
        "That model’s performance at each decision threshold, beside a score drawn at random.",
        partial(draw_thresholds, plan.thresholds, _LEGEND),
    )


def combinations(plan: Plan) -> Iterator[Block]:
    yield Table(
        "What each confound is worth, alone and crossed.",
        ["Confounds", "Cells", "c-AUC"],
        [
            [row.confounds, f"{row.cells:,}", wording.number(row.c_auc)]
            for row in plan.combinations.itertuples()
        ],
    )


def methods(plan: Plan) -> Iterator[Block]:
    yield Paragraph(
        "The c-AUC was computed in closed form from each group’s size and prevalence, for a cohort "
        "large enough that its training and test folds have the same rates (Polle et al.); a small "
        "cohort’s own c-AUC will scatter around it. The numbers of people are for a one-sided test "
        f"at 5% with {plan.power:.0%} power, for normal scores with an AUC of {plan.effect:g} "
        "within every group, recruited in these proportions."
    )
