"""What the plan comes to: its c-AUC, whom to recruit next, and how many people it needs."""

from __future__ import annotations

from typing import TYPE_CHECKING

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QDoubleSpinBox, QHeaderView, QSpinBox, QTabWidget, QWidget

from desktop_app.widgets.banner import Banner
from desktop_app.widgets.blocks import announce, conclusion, tiles
from desktop_app.widgets.controls import Button, Label
from desktop_app.widgets.curves import RocAxes, curve_key
from desktop_app.widgets.layout import Card, column, panel, row
from desktop_app.widgets.plot import Plot
from desktop_app.widgets.slot import Slot
from desktop_app.widgets.text_table import TextTable
from engine.reports.document import Block, Paragraph, Table

if TYPE_CHECKING:
    from desktop_app.pages.plan.forecast import Forecast

ROC_WIDTH = 285


class Outlook(QWidget):
    aim_changed = Signal()
    steps_taken = Signal(int)
    """The first so many."""

    def __init__(self) -> None:
        super().__init__()
        self.banner = Banner(dismissible=False)
        # As tall for a one-line problem as for the outlook, so that nothing jumps.
        self.banner.setMinimumHeight(3 * self.fontMetrics().height() + 24)
        self.effect = QDoubleSpinBox(minimum=0.51, maximum=0.99, singleStep=0.01, value=0.72)
        self.effect.setAccessibleName("Expected AUC within groups")
        self.power = QSpinBox(minimum=50, maximum=99, value=85, suffix="%")
        self.power.setAccessibleName("Chance of showing it (power)")
        aim = row(gap=8)
        for box in (self.effect, self.power):
            box.valueChanged.connect(self.aim_changed)
            aim.addWidget(Label(box.accessibleName(), "muted"))
            aim.addWidget(box)
            aim.addSpacing(14)
        aim.addStretch(1)
        self._aim_in_words = Label(role="muted", wrap=True)
        self._tiles = Slot()
        self.steps = TextTable("Whom to recruit next")
        self.steps.setSelectionMode(TextTable.SelectionMode.SingleSelection)
        self.steps.selectionModel().selectionChanged.connect(self._name_step)
        self.steps.doubleClicked.connect(self._take_steps)
        self._note = Label(wrap=True)
        self.apply = Button("Apply the first step", self._take_steps, "account-plus", "primary")
        self.new_cohort = TextTable("Cases and controls of a new cohort")
        self._new_note = Label(wrap=True)
        self.combinations = TextTable("What each confound is worth")
        self.roc = RocAxes()
        plot = Plot("ROC curve of the confounds alone", self.roc)
        plot.setFixedWidth(ROC_WIDTH)
        plot.setMaximumHeight(ROC_WIDTH)
        foot = row(self._note, self.apply, grow=self._note)
        tabs = QTabWidget()
        tabs.setAccessibleName("Advice on the plan")
        tabs.addTab(panel(column(self.steps, foot, grow=self.steps)), "Whom to recruit next")
        afresh = column(self.new_cohort, self._new_note, grow=self.new_cohort)
        tabs.addTab(panel(afresh), "Or start a new cohort")
        curve = column(curve_key("confounds", "chance"), plot, gap=4, grow=plot)
        curve.addStretch(0)
        curve.setContentsMargins(0, 8, 0, 0)
        tabs.addTab(panel(row(self.combinations, curve, grow=self.combinations)), "Each confound")
        self._details = Card(column(tabs), margin=8)
        aims = column(aim, self._aim_in_words, gap=4)
        self.setLayout(column(self.banner, self._tiles, aims, self._details, grow=self._details))
        self.aim_changed.connect(self._word_aim)
        self._word_aim()

    def show_forecast(self, forecast: Forecast) -> None:
        summary = conclusion(forecast.outlook)
        announce(self.banner, summary)
        self._tiles.hold(panel(tiles(summary.figures)))
        self.roc.show_roc(forecast.results.plan.roc)
        self._note.setText(_fill(self.steps, forecast.recruitment))
        self._new_note.setText(_fill(self.new_cohort, forecast.new_cohort))
        _fill(self.combinations, forecast.combinations)
        self._name_step()
        self.apply.setVisible(bool(forecast.steps))
        for part in (self._tiles, self._details):
            part.setEnabled(True)

    def show_problem(self, error: Exception) -> None:
        """The last figures stay, greyed, so that the page does not jump at each slip."""
        self.banner.show_error(error)
        for part in (self._tiles, self._details):
            part.setEnabled(False)
        self.roc.lines["confounds"].clear()

    def show_nothing(self, reason: str) -> None:
        self.banner.tell("info", reason)
        self._tiles.hold()
        self.apply.hide()
        for table in (self.steps, self.new_cohort, self.combinations):
            table.show_rows([], [])
        self._note.clear()
        self._new_note.clear()
        self.roc.lines["confounds"].clear()

    def _word_aim(self) -> None:
        self._aim_in_words.setText(
            "That is, of a case and a control from one group, the case scores higher "
            f"{100 * self.effect.value():.0f} times in 100."
        )

    def _chosen_steps(self) -> int:
        return 1 + max((each.row() for each in self.steps.selectedIndexes()), default=0)

    def _name_step(self) -> None:
        count = self._chosen_steps()
        text = "Apply the first step" if count == 1 else f"Apply the first {count} steps"
        self.apply.become(text, "account-plus", "primary")

    def _take_steps(self) -> None:
        self.steps_taken.emit(self._chosen_steps())


def _fill(table: TextTable, blocks: list[Block]) -> str:
    """Returns the words that go with the table, or stand in for it."""
    source = next((block for block in blocks if isinstance(block, Table)), Table("", [], []))
    # A running total is for paper. Here the room is better spent on the groups' names.
    kept = [place for place, name in enumerate(source.header) if name != "Added so far"]
    header, *rows = ([cells[at] for at in kept] for cells in (source.header, *source.rows))
    table.show_rows(header, rows)
    if kept:
        table.horizontalHeader().setStretchLastSection(False)
        table.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        table.horizontalHeader().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
    return " ".join([source.note, *(b.text for b in blocks if isinstance(b, Paragraph))]).strip()
