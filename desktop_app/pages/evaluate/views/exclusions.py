"""The table's rows that took no part, and why."""

from PySide6.QtWidgets import QWidget

from desktop_app.widgets.text_table import TextTable
from engine.reports.results import Results


def exclusions_tab(results: Results) -> tuple[str, QWidget] | None:
    frame = results.exclusions
    if frame.empty:
        return None
    table = TextTable("Rows left out")
    table.show_rows(
        [name.capitalize() for name in frame.columns],
        [[str(cell) for cell in row] for row in frame.fillna("").itertuples(index=False)],
    )
    return f"Left out ({len(frame):,})", table
