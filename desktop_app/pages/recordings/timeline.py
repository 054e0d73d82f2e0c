"""Waveform, spectrogram and scores on one time axis, with a selection and a cursor."""

import pyqtgraph as pg
from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtGui import QKeyEvent, QResizeEvent
from PySide6.QtWidgets import QFrame, QScrollBar

from desktop_app.jobs.job import Job
from desktop_app.jobs.tasks import Segment
from desktop_app.pages.recordings.lanes import Gestures, SegmentLane
from desktop_app.pages.recordings.recording import Recording
from desktop_app.theme.appearance import appearance
from desktop_app.widgets.lanes import SpectrogramLane, WaveformLane
from desktop_app.widgets.layout import column
from desktop_app.widgets.plot import Plot, faded
from engine.audio.display import spectrogram

SHORTEST_VIEW_S = 0.01
SETTLE_MS = 60
KEY_STEP = 0.02
SCROLL_STEPS_PER_S = 1000


class Timeline(QFrame):
    selection_changed = Signal(float, float)

    def __init__(self) -> None:
        super().__init__()
        self.view = (0.0, 1.0)
        self._anchor = self._reach = 0.0
        self._recording: Recording | None = None
        self.waveform = WaveformLane(viewBox=self._gestures())
        self.spectrogram = SpectrogramLane(viewBox=self._gestures())
        self.scores = SegmentLane(viewBox=self._gestures())
        self._lanes = (self.waveform, self.spectrogram, self.scores)
        self.plot = Plot("Waveform, spectrogram and scores", *self._lanes)
        self._regions = [pg.LinearRegionItem(movable=False) for _ in self._lanes]
        self._cursors = [pg.InfiniteLine() for _ in self._lanes]
        for lane, region, cursor in zip(self._lanes, self._regions, self._cursors, strict=True):
            lane.addItem(region)
            lane.addItem(cursor)
        self._scroll = QScrollBar(Qt.Orientation.Horizontal)
        self._scroll.setAccessibleName("Place in the recording")
        self._scroll.valueChanged.connect(self._scrolled)
        self.setLayout(column(self.plot, self._scroll, gap=0))
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setAccessibleName("Timeline")
        self.setAccessibleDescription("The arrow keys move the cursor, and select with Shift.")

        self.picture_job = Job(self)
        self.picture_job.succeeded.connect(self.spectrogram.draw)
        self._settled = QTimer(self, singleShot=True, interval=SETTLE_MS)
        self._settled.timeout.connect(self._request_spectrogram)
        self._restyle()
        appearance().changed.connect(self._restyle)

    @property
    def selection(self) -> tuple[float, float]:
        """Both ends are the same where only the cursor is set."""
        return min(self._anchor, self._reach), max(self._anchor, self._reach)

    @property
    def _seconds(self) -> float:
        return self._recording.seconds if self._recording else 1.0

    @property
    def _width(self) -> float:
        return self.view[1] - self.view[0]

    def show_recording(self, recording: Recording) -> None:
        self._recording = recording
        self.picture_job.cancel()
        self.spectrogram.image.clear()
        self.select(0, 0)
        self.show_all()

    def show_segments(self, segments: list[Segment]) -> None:
        self.waveform.speech.shade([(segment.start, segment.end) for segment in segments])
        self.scores.draw(segments)

    def select(self, anchor: float, reach: float) -> None:
        self._anchor, self._reach = (min(max(time, 0), self._seconds) for time in (anchor, reach))
        start, end = self.selection
        for region in self._regions:
            region.setRegion((start, end))
            region.setVisible(end > start)
        self._place_cursor(start)
        self.selection_changed.emit(start, end)

    def follow(self, time: float) -> None:
        """Move the cursor, turning the page when it leaves the view."""
        self._place_cursor(time)
        self.reveal(time)

    def reveal(self, time: float) -> None:
        if not self.view[0] <= time <= self.view[1]:
            self._show(time - self._width / 20, self._width)

    def show_all(self) -> None:
        self._show(0, self._seconds)

    def zoom(self, factor: float, around: float | None = None) -> None:
        if around is None:
            around = min(max(sum(self.selection) / 2, self.view[0]), self.view[1])
        width = max(self._width * factor, SHORTEST_VIEW_S)
        self._show(around - (around - self.view[0]) * width / self._width, width)

    def pan(self, share: float) -> None:
        self._show(self.view[0] + share * self._width, self._width)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        step = KEY_STEP * self._width
        places: dict[int, float] = {
            Qt.Key.Key_Left: self._reach - step,
            Qt.Key.Key_Right: self._reach + step,
            Qt.Key.Key_PageUp: self._reach - self._width,
            Qt.Key.Key_PageDown: self._reach + self._width,
            Qt.Key.Key_Home: 0,
            Qt.Key.Key_End: self._seconds,
        }
        if (place := places.get(event.key())) is None:
            super().keyPressEvent(event)
            return
        extending = event.modifiers() & Qt.KeyboardModifier.ShiftModifier
        self.select(self._anchor if extending else place, place)
        self.reveal(self._reach)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._show(self.view[0], self._width)

    def _gestures(self) -> Gestures:
        gestures = Gestures()
        gestures.selected.connect(self.select)
        gestures.zoomed.connect(self.zoom)
        gestures.panned.connect(self.pan)
        return gestures

    def _scrolled(self, value: int) -> None:
        self._show(value / SCROLL_STEPS_PER_S, self._width)

    def _show(self, start: float, width: float) -> None:
        if self._recording is None:
            return
        width = min(width, self._seconds)
        start = min(max(start, 0), self._seconds - width)
        self.view = (start, start + width)
        for lane in self._lanes:
            lane.setXRange(*self.view, padding=0)
        pyramid = self._recording.pyramid
        self.waveform.draw(pyramid.line(*self.view, self._columns()), pyramid.peak)
        self._scroll.blockSignals(True)
        self._scroll.setRange(0, round((self._seconds - width) * SCROLL_STEPS_PER_S))
        self._scroll.setPageStep(round(width * SCROLL_STEPS_PER_S))
        self._scroll.setSingleStep(max(1, self._scroll.pageStep() // 10))
        self._scroll.setValue(round(start * SCROLL_STEPS_PER_S))
        self._scroll.blockSignals(False)
        if not self._settled.isActive():
            self._settled.start()

    def _columns(self) -> int:
        return round(self.width() * self.devicePixelRatio())

    def _request_spectrogram(self) -> None:
        if self.picture_job.running:  # Frames would pile up, each dropped for the next.
            self._settled.start()
        elif recording := self._recording:
            wanted = (recording.samples, recording.rate, *self.view, self._columns())
            self.picture_job.start("Drawing", lambda progress: spectrogram(*wanted))

    def _place_cursor(self, time: float) -> None:
        for cursor in self._cursors:
            cursor.setValue(time)

    def _restyle(self) -> None:
        colours = appearance().colours
        for region, cursor in zip(self._regions, self._cursors, strict=True):
            cursor.setPen(colours.accent, width=2)
            region.setBrush(faded(colours.disabled, 0.3))
            for edge in region.lines:
                edge.setPen(colours.accent)
