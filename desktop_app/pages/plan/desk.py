"""The table beside its outlook, which follows each key typed."""

from __future__ import annotations

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QTimer, Signal
from PySide6.QtWidgets import QWidget

from desktop_app.jobs.job import Job
from desktop_app.pages.plan.editor import PlanEditor
from desktop_app.pages.plan.outlook import Outlook
from desktop_app.pages.plan.sheet import Sheet
from desktop_app.widgets.layout import row
from engine.progress import Progress

if TYPE_CHECKING:
    from desktop_app.pages.plan.forecast import Forecast

INVITATION = "Type a row for each group, or paste a table from a spreadsheet."
PAUSE_MS = 80
EDITOR_WIDTH = 465


class Desk(QWidget):
    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.path: Path | None = None
        self.forecast: Forecast | None = None
        """Of the table as it stands: None from an edit until the figures have caught up."""
        self.editor, self.outlook = PlanEditor(), Outlook()
        self.grid = self.editor.grid
        self.editor.setFixedWidth(EDITOR_WIDTH)
        self.setLayout(row(self.editor, self.outlook, grow=self.outlook))
        # A thread, since restarting a worker at each key would cost seconds of imports.
        self._job = Job(self)
        self._pause = QTimer(self, singleShot=True, interval=PAUSE_MS)
        self._pause.timeout.connect(self._calculate)
        self._job.succeeded.connect(self._show_forecast)
        self._job.failed.connect(self._show_problem)
        self.grid.changed.connect(self.refresh)
        self.outlook.aim_changed.connect(self.refresh)
        self.outlook.steps_taken.connect(self._take_steps)

    @property
    def title(self) -> str:
        return self.path.name if self.path else self.grid.cells.sheet.title

    def start_from(self, sheet: Sheet, path: Path | None) -> None:
        self.path = path
        self.outlook.show_nothing("Calculating…")
        self.grid.cells.start_from(sheet)

    def refresh(self) -> None:
        self.forecast = None
        self._job.cancel()
        self._pause.start()

    def shut_down(self) -> None:
        self._pause.stop()

    def _calculate(self) -> None:
        sheet = self.grid.draft
        if not any(map(any, sheet.rows)):
            self.grid.mark({})
            self.outlook.show_nothing(INVITATION)
            self.changed.emit()
            return
        aim = self.outlook.effect.value(), self.outlook.power.value() / 100
        self._job.start("Calculating", partial(_forecast, sheet, self.title, *aim))

    def _show_forecast(self, forecast: Forecast) -> None:
        self.forecast = forecast
        self.grid.mark({})
        self.outlook.show_forecast(forecast)
        self.changed.emit()

    def _show_problem(self, error: Exception) -> None:
        self.grid.mark(getattr(error, "faults", {}))
        self.outlook.show_problem(error)
        self.changed.emit()

    def _take_steps(self, count: int) -> None:
        if not (self.forecast and self.forecast.steps):
            return
        texts = {at: text for step in self.forecast.steps[:count] for at, text in step.items()}
        self.grid.cells.edit(self.grid.finish_typing().with_cells(texts))
        self.grid.setCurrentIndex(self.grid.cells.index(*next(iter(texts))))


def _forecast(sheet: Sheet, name: str, effect: float, power: float, progress: Progress) -> Forecast:
    from desktop_app.pages.plan.forecast import forecast

    return forecast(sheet, name, effect, power)
