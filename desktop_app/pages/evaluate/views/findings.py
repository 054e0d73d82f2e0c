"""What a reader must know before trusting the result."""

from PySide6.QtWidgets import QWidget

from desktop_app.widgets.controls import Label
from desktop_app.widgets.layout import STRETCH, column, scrolling
from engine.reports.document import Facts
from engine.reports.results import Results
from engine.reports.sections.summary import findings


def findings_tab(results: Results) -> tuple[str, QWidget] | None:
    facts = next((block for block in findings(results) if isinstance(block, Facts)), None)
    if facts is None:
        return None
    labels = [
        Label(text, role, wrap=True)
        for title, message in facts.items
        for text, role in ((title, "strong"), (message, ""))
        if text
    ]
    layout = column(*labels, STRETCH, gap=6)
    layout.setContentsMargins(8, 12, 8, 8)
    return f"Findings ({len(results.findings):,})", scrolling(layout, "Findings")
