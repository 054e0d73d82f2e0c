"""Playing, zooming and selecting by the numbers."""

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QDoubleSpinBox, QWidget

from desktop_app.devices.player import Player
from desktop_app.pages.recordings.recording import Recording
from desktop_app.pages.recordings.timeline.view import TimeView
from desktop_app.widgets.controls import Button, Choice, Label
from desktop_app.widgets.layout import row
from desktop_app.wording import clock

ZOOM_STEP = 2
SPEEDS = (0.25, 0.5, 0.75, 1, 1.25, 1.5)
AROUND_A_POINT_S = 0.5


class Transport(QWidget):
    def __init__(self, view: TimeView) -> None:
        super().__init__()
        self._view = view
        self._recording: Recording | None = None
        self.player = Player(self)
        self.play = Button("Play", self.toggle_playing, "play")
        self.play.setMinimumWidth(84)
        self.loop = Button("Loop", self.toggle_loop, "repeat")
        self.speed = Choice("Speed")
        self.speed.offer([f"{speed:g}×" for speed in SPEEDS], "1×")
        self.speed.setFixedWidth(self.fontMetrics().horizontalAdvance("0.25×") + 46)
        self.speed.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.position = Label(role="strong")
        self.position.setFixedWidth(self.fontMetrics().horizontalAdvance("00:00:00.00"))
        keys = QKeySequence.StandardKey
        zooms = [
            Button("Zoom in", lambda: self.zoom(1), "plus", "quiet", keys.ZoomIn),
            Button("Zoom out", lambda: self.zoom(-1), "minus", "quiet", keys.ZoomOut),
            Button("Show all", view.show_all, "arrow-expand-horizontal", "quiet", "Ctrl+0"),
        ]
        self.start, self.end = self._time_box("Selection start"), self._time_box("Selection end")
        selection = (Label("Selection", "muted"), self.start, Label("to", "muted"), self.end)
        playing = row(self.play, self.loop, self.speed, gap=4)
        self.setLayout(row(playing, self.position, row(*zooms, gap=0), row(*selection, gap=6)))
        view.selected.connect(self._show_selection)
        view.cursor_moved.connect(self._show_time)
        self.speed.currentIndexChanged.connect(self._change_speed)
        self.player.moved.connect(view.follow)
        self.player.job.running_changed.connect(self._show_playing)

    def use(self, recording: Recording | None) -> None:
        self.player.stop()
        self._recording = recording
        self.play.setEnabled(bool(recording and recording.readers))
        for box in (self.start, self.end):
            with QSignalBlocker(box):
                box.setMaximum(recording.seconds if recording else 0)

    def toggle_playing(self) -> None:
        """Play the selection, or from the cursor to the end."""
        view, (start, end) = self._view, self._view.selection
        if not self.player.job.running:
            self._play(*((start, end) if start < end else (start % view.duration, view.duration)))
        elif start < end:
            self.player.stop()
        else:
            view.select(view.cursor, view.cursor)

    def play_place(self) -> None:
        """The selection, or a little on each side of a point."""
        start, end = self._view.selection
        spare = AROUND_A_POINT_S if start == end else 0
        self._play(max(0, start - spare), end + spare)

    def toggle_loop(self) -> None:
        self.player.looping = looping = not self.player.looping
        self.loop.become("Loop", "repeat", "primary" if looping else "")
        self.loop.setAccessibleDescription("On" if looping else "Off")

    def step_speed(self, by: int) -> None:
        self.speed.setCurrentIndex(min(max(self.speed.currentIndex() + by, 0), len(SPEEDS) - 1))

    def zoom(self, steps: int) -> None:
        self._view.zoom(ZOOM_STEP**-steps)

    def _play(self, start: float, end: float) -> None:
        if (recording := self._recording) and recording.readers:
            speed = SPEEDS[self.speed.currentIndex()]
            self.player.play(recording.readers.playing, recording.rate, start, end, speed)

    def _change_speed(self) -> None:
        if self.player.job.running:
            self.toggle_playing()
            self.toggle_playing()

    def _time_box(self, name: str) -> QDoubleSpinBox:
        box = QDoubleSpinBox(suffix=" s", decimals=3, singleStep=0.01)
        box.setKeyboardTracking(False)
        box.setAccessibleName(name)
        box.setFixedWidth(self.fontMetrics().horizontalAdvance("00000.000 s") + 20)
        box.valueChanged.connect(self._select_typed)
        return box

    def _select_typed(self) -> None:
        # Passing the other end takes it along, where swapping them would move what was typed.
        start, end = self.start.value(), self.end.value()
        if self.sender() is self.start:
            self._view.select(max(start, end), start)
        else:
            self._view.select(min(start, end), end)
        self._view.reveal(self._view.reach, self._view.reach)

    def _show_selection(self) -> None:
        self.player.stop()
        for box, value in zip((self.start, self.end), self._view.selection, strict=True):
            with QSignalBlocker(box):
                box.setValue(value)

    def _show_time(self) -> None:
        self.position.setText(clock(self._view.cursor, 2))

    def _show_playing(self, playing: bool) -> None:
        self.play.become(*(("Pause", "pause") if playing else ("Play", "play")))
        if not playing:
            self._view.follow(None)
