"""Playing, zooming and selecting by the numbers."""

from collections.abc import Callable

from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QDoubleSpinBox, QWidget

from desktop_app.devices.player import Player
from desktop_app.pages.recordings.recording import Recording
from desktop_app.pages.recordings.timeline import Timeline
from desktop_app.widgets.controls import Button, Label
from desktop_app.widgets.layout import STRETCH, row
from desktop_app.wording import clock

ZOOM_STEP = 2


class Transport(QWidget):
    def __init__(self, timeline: Timeline, mark_baseline: Callable[[], None]) -> None:
        super().__init__()
        self._timeline = timeline
        self._recording: Recording | None = None
        self.player = Player(self)
        self.play = Button("Play", self.toggle_playing, "play")
        self.play.setMinimumWidth(84)
        self.position = Label(role="strong")
        self.position.setMinimumWidth(self.fontMetrics().horizontalAdvance("00:00:00.0"))
        keys = QKeySequence.StandardKey
        zooms = [
            Button("Zoom in", lambda: timeline.zoom(1 / ZOOM_STEP), "plus", "quiet", keys.ZoomIn),
            Button("Zoom out", lambda: timeline.zoom(ZOOM_STEP), "minus", "quiet", keys.ZoomOut),
            Button("Show all", timeline.show_all, "arrow-expand-horizontal", "quiet", "Ctrl+0"),
        ]
        self.start, self.end = self._time_box("Selection start"), self._time_box("Selection end")
        self.mark = Button("Use as calm baseline", mark_baseline, keys="Ctrl+B")
        selection = row(Label("Selection", "muted"), self.start, Label("to", "muted"), self.end)
        self.setLayout(
            row(self.play, self.position, row(*zooms, gap=0), STRETCH, selection, self.mark)
        )
        timeline.selection_changed.connect(self._show_selection)
        self.player.moved.connect(self._show_position)
        self.player.job.running_changed.connect(self._show_playing)

    def use(self, recording: Recording) -> None:
        self.player.stop()
        self._recording = recording
        for box in (self.start, self.end):
            box.setMaximum(recording.seconds)

    def toggle_playing(self) -> None:
        """Play the selection, or from the cursor to the end."""
        if self.player.job.running:
            self.player.stop()
            start, end = self._timeline.selection
            if start == end:
                self._timeline.select(self._heard, self._heard)
        elif recording := self._recording:
            start, end = self._timeline.selection
            if start == end:
                start, end = start % recording.seconds, recording.seconds
            self.player.play(recording.samples, recording.rate, start, end)

    def _time_box(self, name: str) -> QDoubleSpinBox:
        box = QDoubleSpinBox(suffix=" s")
        box.setKeyboardTracking(False)
        box.setAccessibleName(name)
        box.setMinimumWidth(88)
        box.valueChanged.connect(self._select_typed)
        return box

    def _select_typed(self) -> None:
        # Passing the other end takes it along, where swapping them would move what was typed.
        start, end = self.start.value(), self.end.value()
        if self.sender() is self.start:
            self._timeline.select(start, max(start, end))
        else:
            self._timeline.select(min(start, end), end)

    def _show_selection(self, start: float, end: float) -> None:
        self.player.stop()
        for box, value in ((self.start, start), (self.end, end)):
            box.blockSignals(True)
            box.setValue(value)
            box.blockSignals(False)
        self.mark.setEnabled(end > start)
        self._show_time(start)

    def _show_position(self, time: float) -> None:
        self._show_time(time)
        self._timeline.follow(time)

    def _show_time(self, time: float) -> None:
        self._heard = time
        self.position.setText(clock(time, 1))

    def _show_playing(self, playing: bool) -> None:
        self.play.become(*(("Pause", "pause") if playing else ("Play", "play")))
