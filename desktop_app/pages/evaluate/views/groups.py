"""The report's table of the model within each group."""

from PySide6.QtWidgets import QWidget

from desktop_app.widgets.controls import Label
from desktop_app.widgets.layout import column, panel
from desktop_app.widgets.text_table import TextTable
from engine.reports.document import Table
from engine.reports.results import Results
from engine.reports.sections.groups import within_groups


def groups_tab(results: Results) -> tuple[str, QWidget] | None:
    source = next((block for block in within_groups(results) if isinstance(block, Table)), None)
    if source is None:
        return None
    table = TextTable(source.caption, lines=2)
    table.show_rows(source.header, source.rows)
    note = Label(f"{source.caption} {source.note}", "muted", wrap=True)
    note.setMargin(6)
    return "Groups", panel(column(table, note, grow=table, gap=0))
