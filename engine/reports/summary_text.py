"""The main results in a few lines, for a terminal."""

from collections.abc import Iterator

from engine.confounds.planner import Plan
from engine.evaluation.estimate import Estimate
from engine.reports import wording
from engine.reports.document import Banner, Paragraph
from engine.reports.results import Comparison, Results
from engine.reports.sections.comparison import outcome, standing_in_words
from engine.reports.sections.plain_words import reading
from engine.reports.sections.plan import afresh, all_steps
from engine.reports.sections.summary import cautions

_STEPS_SHOWN = 3


def result_lines(results: Results) -> Iterator[str]:
    yield from cautions(results)
    if results.comparison:
        yield from _ranking_lines(results, results.comparison)
    assessment, headline = results.assessment, wording.headline_metric(results.target)
    yield f"{assessment.verdict.outcome}: {assessment.verdict.sentence}"
    benchmark = {f"c_{headline}": assessment.benchmark[f"c_{headline}"]}
    for key, estimate in (assessment.metrics | benchmark).items():
        yield _figure(wording.metric_name(key), estimate)
    if results.remedies:
        yield f"{wording.metric_name(headline)} by remedy:"
        for row in results.remedies.figures.query("metric == @headline").itertuples():
            yield _figure(wording.REMEDY_NAMES[row.remedy], Estimate.in_row(row))
    yield from (f"{finding.kind}: {finding.message}" for finding in results.findings)
    yield from (each.text for each in reading(results) if isinstance(each, Paragraph))


def plan_lines(plan: Plan) -> Iterator[str]:
    yield f"c-AUC {wording.number(plan.c_auc)} for {plan.people:,.0f} people."
    for step in plan.recruitment.head(_STEPS_SHOWN).itertuples():
        yield f"  Add {step.people:,} {step.recruit} ({step.group}): {wording.number(step.c_auc)}"
    if len(plan.recruitment) > _STEPS_SHOWN:
        yield f"  The report has all {len(plan.recruitment)} steps. {all_steps(plan)}"
    if plan.people_needed is not None:
        yield (
            f"To show an AUC of {plan.effect:g} within groups takes {plan.people_needed:,} people "
            f"with a finished model, or {plan.people_needed_cross_validated:,} cross-validated."
        )
    yield afresh(plan)


def _ranking_lines(results: Results, comparison: Comparison) -> Iterator[str]:
    rows = [
        ["", "Recipe", wording.metric_name(comparison.metric), "Less the best", "", "Confounds"]
    ]
    rows += [
        [
            str(each.rank),
            each.recipe,
            wording.inline(each.results.assessment.metrics[comparison.metric]),
            wording.inline(each.difference) if each.difference else "",
            standing_in_words(each),
            each.results.assessment.verdict.outcome,
        ]
        for each in comparison.standings
    ]
    widths = [max(map(len, cells)) for cells in zip(*rows, strict=True)]
    yield from ("  ".join(map(str.ljust, row, widths)).rstrip() for row in rows)
    for block in outcome(results):
        if isinstance(block, Banner):
            yield f"\n{block.headline}. {block.sentence}\n"
    yield f"Of {comparison.standings[0].recipe}:"


def _figure(name: str, estimate: Estimate) -> str:
    return f"  {name:<18}{wording.number(estimate.value):>7}  ({wording.interval(estimate)})"
