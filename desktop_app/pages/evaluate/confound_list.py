"""Ticking the columns that a model must not merely be hearing."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QCheckBox, QSizePolicy, QWidget

from desktop_app.widgets.controls import plain_tooltip, text_field
from desktop_app.widgets.layout import row
from desktop_app.widgets.slot import Slot

if TYPE_CHECKING:
    from engine.workflows.describe import ColumnSummary


class ConfoundRow(QWidget):
    def __init__(self, summary: ColumnSummary, ticked: bool) -> None:
        super().__init__()
        self.name = summary.name
        self.box = QCheckBox(summary.name.replace("&", "&&"))
        self.box.setChecked(ticked)
        self.box.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.box.setToolTip(plain_tooltip(f"{summary.name}: {', '.join(summary.examples)}"))
        self.edges = text_field(f"Band edges of {summary.name}", placeholder="Automatic bands")
        self.edges.setToolTip("Type where one band ends and the next begins, such as 30, 50.")
        self.edges.setFixedWidth(self.fontMetrics().horizontalAdvance("Automatic bands") + 26)
        self.setLayout(row(self.box, self.edges, grow=self.box))
        banded = summary.numeric and summary.distinct > 2
        self.edges.setVisible(banded and ticked)
        if banded:
            self.box.toggled.connect(self.edges.setVisible)

    @property
    def spec(self) -> str:
        edges = self.edges.text().strip()
        return f"{self.name}={edges}" if edges else self.name


class ConfoundList(Slot):
    changed = Signal()

    def __init__(self) -> None:
        super().__init__(gap=1)
        self.rows: dict[str, ConfoundRow] = {}

    @property
    def specs(self) -> list[str]:
        return [each.spec for each in self.ticked]

    @property
    def ticked(self) -> list[ConfoundRow]:
        return [each for each in self.rows.values() if each.box.isChecked() and not each.isHidden()]

    def offer(self, columns: Sequence[ColumnSummary], likely: Sequence[str]) -> None:
        possible = (each for each in columns if not each.names_each_row)
        ordered = sorted(possible, key=lambda each: each.name not in likely)
        self.rows = {each.name: ConfoundRow(each, each.name in likely) for each in ordered}
        self.hold(*self.rows.values())
        for each in self.rows.values():
            each.box.toggled.connect(self.changed)

    def leave_out(self, names: set[str]) -> None:
        for name, each in self.rows.items():
            each.setVisible(name not in names)
        self.changed.emit()
