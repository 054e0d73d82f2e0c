"""Going through the study's recordings, one after another."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from desktop_app.jobs.job import Job
from desktop_app.pages.recordings.recording import recording_order
from desktop_app.widgets.controls import Button
from desktop_app.widgets.layout import row

if TYPE_CHECKING:
    from engine.study.store.study import Study


class Stepper(QWidget):
    listed = Signal()

    def __init__(self, show: Callable[[int], None]) -> None:
        """`show` takes a recording's id."""
        super().__init__()
        self._show = show
        self.order: list[int] = []
        self._place: int | None = None
        self.listing = Job(self)
        self.listing.succeeded.connect(self._take_order)
        self._buttons = {
            by: Button(text, partial(self._step, by), icon, "quiet", keys)
            for by, text, icon, keys in (
                (-1, "Previous recording", "chevron-left", "Ctrl+PgUp"),
                (1, "Next recording", "chevron-right", "Ctrl+PgDown"),
            )
        }
        self.setLayout(row(*self._buttons.values(), gap=0))

    @property
    def position(self) -> str:
        return "" if self._place is None else f"{self._place + 1:,} of {len(self.order):,}"

    def read(self, study: Study | None) -> None:
        self.listing.cancel()
        if study:
            self.listing.start("Listing", partial(recording_order, study))

    def forget(self) -> None:
        self.listing.cancel()
        self.order = []

    def point_at(self, recording: int | None) -> None:
        self._place = place = self.order.index(recording) if recording in self.order else None
        self.setHidden(not self.order)
        for by, button in self._buttons.items():
            button.setEnabled(by > 0 if place is None else 0 <= place + by < len(self.order))

    def _take_order(self, order: list[int]) -> None:
        self.order = order
        self.listed.emit()

    def _step(self, by: int) -> None:
        self._show(self.order[0 if self._place is None else self._place + by])
