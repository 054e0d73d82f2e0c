"""The scrolling waveform and score trace of a take."""

from collections.abc import Sequence

import numpy as np
import pyqtgraph as pg
from PySide6.QtGui import QPainterPath
from PySide6.QtWidgets import QGraphicsPathItem

from desktop_app.capture.session import SHOWN_S, LiveSession
from desktop_app.theme.colours import Colours
from desktop_app.widgets.lanes import ScoreLane, Stretches, WaveformLane
from desktop_app.widgets.legend import SCORE_KEY
from desktop_app.widgets.plot import Plot, dashed, faded

TRACE_KEY = (*SCORE_KEY, ("square-rounded", "border", "Likely range"))
FRAME_MS = 50
POINT_S = 0.5
LONGEST_NAME = 24
Note = tuple[float, str]


class TraceLane(ScoreLane):
    def __init__(self) -> None:
        super().__init__()
        self.curve = pg.PlotCurveItem(connect="finite", antialias=True)
        self.band = QGraphicsPathItem()
        self.band.setPen(pg.mkPen(None))
        self.band.setZValue(-5)
        self.addItem(self.band)
        self.addItem(self.curve)

    def draw(self, times: list[float], scores: list[float | None]) -> None:
        """The line breaks wherever there is no score."""
        x, y = np.array(times), np.array(scores, dtype=float)
        self.curve.setData(x, y)
        self.mark(x, y)

    def draw_band(self, ranges: Sequence[tuple[float, float, float]]) -> None:
        """Each is a time, a low and a high. A box for each, so that a lone point has one too."""
        path = QPainterPath()
        for time, low, high in ranges:
            path.addRect(time - POINT_S / 2, low, POINT_S, high - low)
        self.band.setPath(path)

    def restyle(self, colours: Colours) -> None:
        super().restyle(colours)
        self.curve.setPen(colours.muted, width=1.5)
        self.band.setBrush(pg.mkBrush(colours.border))


class NotedWaveform(WaveformLane):
    """With the take's markers and gaps."""

    def __init__(self) -> None:
        super().__init__()
        self.gaps = Stretches()
        self.addItem(self.gaps)
        self.lines: dict[Note, pg.InfiniteLine] = {}

    def show_notes(self, notes: Sequence[Note]) -> None:
        for note in self.lines.keys() - set(notes):
            self.removeItem(self.lines.pop(note))
        for place, note in enumerate(notes):
            if note not in self.lines:
                line = self.lines[note] = pg.InfiniteLine(note[0])
                height = 0.95 - 0.09 * (place % 3)
                line.label = pg.InfLineLabel(line, position=height, anchors=[(1, 0.5), (1, 0.5)])
                self._colour(line)
                self.addItem(line)
                # Its label is a format string.
                line.label.setFormat(note[1][:LONGEST_NAME].replace("{", "{{").replace("}", "}}"))

    def restyle(self, colours: Colours) -> None:
        super().restyle(colours)
        self._colours = colours
        self.gaps.setOpts(brush=faded(colours.danger, 0.35))
        for line in self.lines.values():
            self._colour(line)

    def _colour(self, line: pg.InfiniteLine) -> None:
        line.setPen(dashed(self._colours.text))
        line.label.setColor(self._colours.text)
        line.label.fill = pg.mkBrush(faded(self._colours.card, 0.85))


class LiveTrace(Plot):
    def __init__(self) -> None:
        waveform, scores = NotedWaveform(), TraceLane()
        super().__init__("Waveform and score of the take", waveform, scores)
        self.waveform, self.scores = waveform, scores

    def scroll_to_now(self, session: LiveSession) -> None:
        # Drawing would hold up the score, which is drawn as soon as it arrives.
        if not (session.recording and session.scoring_now and session.current):
            self._scroll(session)

    def _scroll(self, session: LiveSession) -> None:
        end = max(session.waveform.seconds + POINT_S / 2, SHOWN_S)
        self.waveform.draw(session.waveform.line(), session.waveform.peak)
        for lane in (self.waveform, self.scores):
            lane.setXRange(end - SHOWN_S, end, padding=0)
        # Left until painting, moving the lanes would ask for a second paint.
        self.scene().prepareForPaint()

    def show_readings(self, session: LiveSession) -> None:
        readings, log = session.readings, session.take.log
        self.waveform.speech.shade([part for reading in readings for part in reading.speech])
        self.scores.draw([each.time for each in readings], [each.score for each in readings])
        self.scores.draw_band(
            [(r.time, r.low, r.high) for r in readings if r.low is not None and r.high is not None]
        )
        self.scores.show_baseline(session.baseline_stretch)
        since = (session.waveform.seconds - SHOWN_S) * log.rate
        gaps = [gap for gap in log.gaps if gap.frame + gap.frames >= since]
        self.waveform.gaps.shade(
            [(g.frame / log.rate, (g.frame + g.frames) / log.rate) for g in gaps]
        )
        notes = [(each.frame, each.text) for each in log.markers if each.frame >= since]
        notes += [(gap.frame, "Samples lost") for gap in gaps]
        self.waveform.show_notes([(frame / log.rate, text) for frame, text in sorted(notes)])
        self._scroll(session)
