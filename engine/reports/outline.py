"""The report's contents, in order. To add to it, write a function and list it here."""

from collections.abc import Callable, Iterator

from engine.confounds.planner import Plan
from engine.reports.document import Block, Document, Section
from engine.reports.results import PlanResults, Results
from engine.reports.sections import (
    comparison,
    controls,
    figures,
    groups,
    performance,
    plain_words,
    plan,
    plan_summary,
    remedies,
    study,
    summary,
)

OUTLINE: dict[str, list[Callable[[Results], Iterator[Block]]]] = {
    "Comparison": [
        comparison.outcome,
        comparison.cautions,
        comparison.ranking,
        comparison.side_by_side,
        comparison.differences,
        comparison.whose_report,
    ],
    "Verdict": [summary.verdict, plain_words.reading, summary.grounds],
    "Findings": [summary.findings],
    "Figures": [
        figures.roc,
        figures.comparison,
        figures.rates,
        figures.groups,
        figures.thresholds,
        figures.embedding_map,
    ],
    "Performance": [performance.overall, performance.over_folds, performance.combinations],
    "Groups": [groups.within_groups, groups.gaps],
    "Controls": [controls.predictability, controls.room, controls.noise_floors, controls.leaks],
    "What to do about the confounds": [remedies.offer, remedies.before_and_after],
    "Cohort": [performance.cells, study.exclusions],
    "Methods": [study.methods],
    "Reproducing these results": [study.provenance],
}
PLAN_OUTLINE: dict[str, Callable[[Plan], Iterator[Block]]] = {
    "Outlook": plan_summary.outlook,
    "Whom to recruit next": plan.recruitment,
    "Or start a new cohort": plan.new_cohort,
    "Figures": plan.figures,
    "Confounds": plan.combinations,
    "Methods": plan.methods,
}


def compose(results: Results | PlanResults) -> Document:
    if isinstance(results, PlanResults):
        return _compose_plan(results)
    sections = [
        Section(title, [block for part in parts for block in part(results)])
        for title, parts in OUTLINE.items()
    ]
    return Document(
        title=f"“{results.target.name}” in {results.cohort}",
        subtitle=study.overview(results),
        notices=(*summary.cautions(results), *results.notices),
        sections=[section for section in sections if section.blocks],
    )


def _compose_plan(results: PlanResults) -> Document:
    cohort = results.plan
    return Document(
        title=f"Cohort plan: {results.name}",
        subtitle=f"{cohort.people:,.0f} people in {len(cohort.cells):,} groups, of whom "
        f"{cohort.prevalence:.1%} are cases.",
        notices=results.notices,
        sections=[Section(title, list(part(cohort))) for title, part in PLAN_OUTLINE.items()],
    )
