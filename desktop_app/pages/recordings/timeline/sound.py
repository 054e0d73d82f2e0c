"""What is known of the sound in view. Lanes draw what there is, and the rest follows."""

import threading
from functools import partial
from typing import NamedTuple

import pyqtgraph as pg
from PySide6.QtCore import QObject, QTimer, Signal
from PySide6.QtGui import QImage, qRgb

from desktop_app.jobs.job import Job
from desktop_app.pages.recordings.recording import Recording
from desktop_app.pages.recordings.timeline.outline_task import fill_outline
from desktop_app.pages.recordings.timeline.view import TimeView
from engine.audio.display import Excerpt, Line, Outline, read_excerpt, spectrogram
from engine.audio.prosody import STEP_S, Prosody, measure_prosody
from engine.audio.ranges import AudioRanges
from engine.progress import Progress
from engine.study.store.study import Study

CLOSE_S = 61
"""The widest view whose samples are read, for the spectrogram, pitch and intensity."""
CONTEXT_S = 1
REST_MS, REDRAW_MS, STILL_MS = 40, 250, 150
GIVE_WAY_S = 0.1
SHADES = [qRgb(*rgb) for rgb in pg.colormap.get("magma").getLookupTable(nPts=256).tolist()]


class Picture(NamedTuple):
    image: QImage
    start: float
    end: float
    highest_hz: float
    pixel_s: float
    """The scale of the view that it was made for."""


class Sound(QObject):
    changed = Signal()
    outline_grew = Signal()
    failed = Signal(object)

    def __init__(self, view: TimeView) -> None:
        super().__init__(view)
        self._view = view
        self._audio: AudioRanges | None = None
        self._stop = threading.Event()
        self.outline = Outline(1, 1)
        self.outlined = 1.0
        """The share of the recording that the outline has reached."""
        self.excerpt: Excerpt | None = None
        self.picture: Picture | None = None
        self.prosody: Prosody | None = None
        self.outlining, self.drawing, self.measuring = Job(self), Job(self), Job(self)
        self._rest = QTimer(self, singleShot=True, interval=REST_MS)
        self._redraw = QTimer(self, singleShot=True, interval=REDRAW_MS)
        self._rest.timeout.connect(self._catch_up)
        self._redraw.timeout.connect(self.outline_grew)
        self._still = threading.Event()
        self._settle = QTimer(self, singleShot=True, interval=STILL_MS)
        self._settle.timeout.connect(self._still.set)
        view.moved.connect(self._follow_view)
        self.outlining.progressed.connect(self._grow)
        self.outlining.succeeded.connect(self._finish_outline)
        self.drawing.succeeded.connect(self._take_picture)
        self.measuring.succeeded.connect(self._take_prosody)
        for job in (self.outlining, self.drawing, self.measuring):
            job.failed.connect(self.failed)

    @property
    def absence(self) -> str:
        """Why there is no spectrogram, pitch or intensity, if there is none."""
        if self._audio is None:
            return "No audio"
        return "Zoom in to a minute or less" if self._view.width > CLOSE_S else ""

    def use(self, recording: Recording | None, study: Study | None) -> None:
        self._stop.set()
        for job in (self.outlining, self.drawing, self.measuring):
            job.cancel()
        self.excerpt = self.picture = self.prosody = None
        self._audio, self.outline, self.outlined = None, Outline(1, 1), 1.0
        if recording and recording.readers:
            self._audio, self._stop = recording.readers.drawing, threading.Event()
            self._still.set()
            self.outline = Outline(len(self._audio), recording.rate)
            self._catch_up()
            go_on = partial(_give_way, self._still, self._stop)
            task = partial(fill_outline, self.outline, recording, study, go_on)
            self.outlining.start("Reading", task)
        self.changed.emit()
        self.outline_grew.emit()

    def line(self, columns: int) -> Line:
        return self.outline.line(self._view.start, self._view.end, columns, self.excerpt)

    def _grow(self, stage: str, done: int, total: int) -> None:
        self.outlined = done / max(total, 1)
        if not self._redraw.isActive():
            self._redraw.start()

    def _finish_outline(self) -> None:
        self.outlined = 1.0
        self.outline_grew.emit()

    def _follow_view(self) -> None:
        if self.outlining.running:
            self._still.clear()
            self._settle.start()
        self._catch_up_soon()

    def _catch_up_soon(self) -> None:
        if not self._rest.isActive():
            self._rest.start()

    def _catch_up(self) -> None:
        """One request at a time, or they would pile up, each dropped for the next."""
        view, audio, picture = self._view, self._audio, self.picture
        if audio is None or self.absence or self.drawing.running or view.pixels == 1:
            return
        # A spare strip each side is what lets a pan go on without a blank edge.
        near = self._around(view.width / 10)
        if not (
            picture
            and picture.start <= near[0] <= near[1] <= picture.end
            and 0.85 < picture.pixel_s / view.pixel_s < 1.5
        ):
            wanted = self._around(view.width / 3)
            task = partial(_draw, audio, self.outline, self.excerpt, *wanted, view.pixel_s)
            self.drawing.start("Drawing", task)
        elif self.excerpt and not (self.measuring.running or self._has_prosody(*near)):
            self.measuring.start("Measuring", partial(_measure, self.excerpt, self.outline.peak))

    def _around(self, spare: float) -> tuple[float, float]:
        view = self._view
        return max(0, view.start - spare), min(view.duration, view.end + spare)

    def _has_prosody(self, start: float, end: float) -> bool:
        found = self.prosody
        return bool(found and found.times[0] <= start and end <= found.times[-1] + 2 * STEP_S)

    def _take_picture(self, outcome: tuple[Excerpt, Picture]) -> None:
        self.excerpt, self.picture = outcome
        self.changed.emit()
        self._catch_up_soon()

    def _take_prosody(self, prosody: Prosody) -> None:
        self.prosody = prosody
        self.changed.emit()
        self._catch_up_soon()


def _give_way(still: threading.Event, stop: threading.Event) -> bool:
    """Reading the outline slows down while the view moves, and leaves it the processor."""
    still.wait(GIVE_WAY_S)
    return not stop.is_set()


def _draw(
    audio: AudioRanges,
    outline: Outline,
    excerpt: Excerpt | None,
    start: float,
    end: float,
    pixel_s: float,
    progress: Progress,
) -> tuple[Excerpt, Picture]:
    if not (excerpt and excerpt.covers(start, end)):
        excerpt = read_excerpt(audio, audio.rate, start - CONTEXT_S, end + CONTEXT_S)
        outline.put(excerpt.first, excerpt.samples)
    columns = max(1, round((end - start) / pixel_s))
    spectra = spectrogram(excerpt, start, end, columns)
    shades = spectra.shades()
    image = QImage(shades.data, columns, len(shades), columns, QImage.Format.Format_Indexed8)
    image.setColorTable(SHADES)
    image = image.convertToFormat(QImage.Format.Format_RGB32)
    return excerpt, Picture(image, start, end, spectra.highest_hz, pixel_s)


def _measure(excerpt: Excerpt, peak: float, progress: Progress) -> Prosody:
    return measure_prosody(excerpt.samples, excerpt.rate, excerpt.start, peak)
