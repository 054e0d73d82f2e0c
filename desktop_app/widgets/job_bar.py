"""A job's stage, progress and Cancel button, on show while it runs."""

from PySide6.QtWidgets import QProgressBar

from desktop_app.jobs.job import Job
from desktop_app.widgets.controls import Button, ElidedLabel
from desktop_app.widgets.layout import Card, column, row


class JobBar(Card):
    def __init__(self, job: Job) -> None:
        super().__init__(margin=8)
        self._stage = ElidedLabel()
        self._bar = QProgressBar(textVisible=False)
        self._bar.setAccessibleName("Progress")
        status = column(self._stage, self._bar, gap=4)
        status.setContentsMargins(6, 0, 6, 0)
        self.fill(row(status, Button("Cancel", job.cancel), grow=status))
        self.hide()
        job.running_changed.connect(self.setVisible)
        job.progressed.connect(self._show_progress)

    def _show_progress(self, stage: str, done: int, total: int) -> None:
        percent = 100 * done // total if total else 0
        # Until there is some, the bar keeps moving: one that stands at 0% looks hung.
        self._stage.setText(f"{stage}… {percent}%" if percent else f"{stage}…")
        self._bar.setRange(0, 100 if percent else 0)
        self._bar.setValue(percent)
