"""The tabs that are the report's own words and tables."""

from collections.abc import Iterable
from itertools import chain

from desktop_app.pages.evaluate.views.tab import Tab
from desktop_app.widgets.blocks import block_page, drawn
from engine.reports.document import Block
from engine.reports.results import Results
from engine.reports.sections import groups, performance, study, summary


def findings_tab(results: Results) -> Tab:
    count = len(results.findings)
    return _tab(f"Findings ({count:,})", summary.findings(results)) if count else None


def confounds_tab(results: Results) -> Tab:
    return _tab("Confounds", performance.combinations(results), performance.cells(results))


def groups_tab(results: Results) -> Tab:
    return _tab("Groups", groups.within_groups(results), groups.gaps(results))


def methods_tab(results: Results) -> Tab:
    return _tab("Methods", study.methods(results), study.provenance(results))


def _tab(title: str, *sections: Iterable[Block]) -> Tab:
    blocks = chain(*sections)
    if (first := next(blocks, None)) is None:
        return None
    return title, lambda: block_page(title, later=drawn([first], blocks))
