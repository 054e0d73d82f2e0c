"""Choosing the rows to use by their values, such as those of one task."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QWidget

from desktop_app.widgets.controls import Choice, Label
from desktop_app.widgets.fields import section
from desktop_app.widgets.layout import panel, row

if TYPE_CHECKING:
    from engine.workflows.describe import ColumnSummary

MOST_CONDITIONS = 4


class RowFilter(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self._examples: dict[str, tuple[str, ...]] = {}
        self.conditions = [
            (Choice(f"Column of condition {place}"), Choice(f"Value of condition {place}"))
            for place in range(1, MOST_CONDITIONS + 1)
        ]
        self._lines = [panel(row(*pair, gap=6)) for pair in self.conditions]
        for name, value in self.conditions:
            value.setEditable(True)  # The summary names only a few of a column's values.
            name.currentIndexChanged.connect(partial(self._offer_values, name, value))
        advice = Label(
            "Such as one task. Name a column twice for either value.", "muted", wrap=True
        )
        self.setLayout(section("Rows to use", advice, *self._lines))

    @property
    def where(self) -> dict[str, list[str]]:
        wanted: dict[str, list[str]] = {}
        for name, value in self.conditions:
            if name.currentIndex() > 0:
                wanted.setdefault(name.currentText(), []).append(value.currentText())
        return wanted

    def offer(self, columns: Sequence[ColumnSummary]) -> None:
        self._examples = {each.name: each.examples for each in columns if each.filled}
        for place, (name, _) in enumerate(self.conditions):
            idle = "Add a condition…" if place else "All rows"
            name.offer([idle, *self._examples], idle)

    def _offer_values(self, name: Choice, value: Choice, place: int) -> None:
        values = list(self._examples[name.currentText()]) if place > 0 else []
        value.offer(values, next(iter(values), None))
        value.setVisible(place > 0)
        used = [at for at, (each, _) in enumerate(self.conditions) if each.currentIndex() > 0]
        for at, line in enumerate(self._lines):
            line.setVisible(at <= max(used, default=-1) + 1)
