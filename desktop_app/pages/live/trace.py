"""The scrolling waveform and score trace of a take."""

import numpy as np
import pyqtgraph as pg

from desktop_app.pages.live.session import SHOWN_S, LiveSession
from desktop_app.theme.colours import Colours
from desktop_app.widgets.lanes import ScoreLane, WaveformLane
from desktop_app.widgets.plot import Plot


class TraceLane(ScoreLane):
    def __init__(self) -> None:
        super().__init__()
        self.curve = pg.PlotCurveItem(connect="finite", antialias=True)
        self.addItem(self.curve)

    def draw(self, times: list[float], scores: list[float | None]) -> None:
        """The line breaks wherever there is no score."""
        x, y = np.array(times), np.array(scores, dtype=float)
        self.curve.setData(x, y)
        self.mark(x, y)

    def restyle(self, colours: Colours) -> None:
        super().restyle(colours)
        self.curve.setPen(colours.muted, width=1.5)


class LiveTrace(Plot):
    def __init__(self) -> None:
        waveform, scores = WaveformLane(), TraceLane()
        super().__init__("Waveform and score of the take", waveform, scores)
        self.waveform, self.scores = waveform, scores

    def scroll_to_now(self, session: LiveSession) -> None:
        end = max(session.waveform.seconds, SHOWN_S)
        self.waveform.draw(session.waveform.line(), session.waveform.peak)
        for lane in (self.waveform, self.scores):
            lane.setXRange(end - SHOWN_S, end, padding=0)

    def show_readings(self, session: LiveSession) -> None:
        readings = session.readings
        self.waveform.speech.shade([part for reading in readings for part in reading.speech])
        self.scores.draw([each.time for each in readings], [each.score for each in readings])
        self.scores.show_baseline(session.baseline_stretch)
