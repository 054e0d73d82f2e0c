"""The table's rows that took no part, and why."""

from functools import partial

import pandas as pd
from PySide6.QtWidgets import QWidget

from desktop_app.pages.evaluate.views.tab import Tab
from desktop_app.widgets.text_table import TextTable
from engine.reports.results import Results


def exclusions_tab(results: Results) -> Tab:
    frame = results.exclusions
    return None if frame.empty else (f"Left out ({len(frame):,})", partial(_view, frame))


def _view(frame: pd.DataFrame) -> QWidget:
    table = TextTable("Rows left out")
    table.show_rows(
        [name.capitalize() for name in frame.columns],
        [[str(cell) for cell in row] for row in frame.fillna("").itertuples(index=False)],
    )
    return table
