"""The report's contents, in order. To add to it, write a function and list it here."""

from collections.abc import Callable, Iterator

from engine.reports.document import Block, Document, Section
from engine.reports.results import Results
from engine.reports.sections import figures, groups, performance, study, summary

OUTLINE: dict[str, list[Callable[[Results], Iterator[Block]]]] = {
    "Verdict": [summary.verdict],
    "Findings": [summary.findings],
    "Figures": [figures.roc, figures.comparison, figures.rates, figures.groups, figures.thresholds],
    "Performance": [performance.overall, performance.over_folds, performance.combinations],
    "Groups": [groups.within_groups, groups.gaps],
    "Cohort": [performance.cells, study.exclusions],
    "Methods": [study.methods],
    "Reproducing these results": [study.provenance],
}


def compose(results: Results) -> Document:
    sections = [
        Section(title, [block for part in parts for block in part(results)])
        for title, parts in OUTLINE.items()
    ]
    return Document(
        title=f"“{results.target.name}” in {results.cohort}",
        subtitle=study.overview(results),
        notices=results.notices,
        sections=[section for section in sections if section.blocks],
    )
