"""Plots that share a time axis: waveform and score."""

import math
from collections.abc import Sequence

import numpy as np
import pyqtgraph as pg
from numpy.typing import NDArray

from desktop_app.theme.colours import Colours
from desktop_app.widgets.plot import Axes, dashed
from desktop_app.wording import RAISED_FROM, clock
from engine.audio.display import Line

Stretch = tuple[float, float]
AXIS_WIDTH = 58
QUIETEST_SCALE = 0.02
TICK_GAP_PIXELS = 90
CLOCK_STEPS = (
    *(digit / 10**power for power in (4, 3, 2, 1) for digit in (1, 2, 5)),
    *(1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1800, 3600),
)


def clock_step(seconds: float, pixels: float) -> float:
    """The gap between ticks on an axis of that length."""
    least = seconds * TICK_GAP_PIXELS / max(pixels, 1)
    return next((step for step in CLOCK_STEPS if step >= least), math.ceil(least / 3600) * 3600)


def clock_ticks(times: list[float], step: float) -> list[str]:
    return [clock(time, max(0, math.ceil(-math.log10(step)))) for time in times]


class ClockAxis(pg.AxisItem):
    def tickSpacing(self, low: float, high: float, size: float) -> list[tuple[float, float]]:
        return [(clock_step(high - low, size), 0)]

    def tickStrings(self, values: list[float], scale: float, spacing: float) -> list[str]:
        return clock_ticks(values, spacing)


class Lane(Axes):
    def __init__(self, name: str, timed: bool = False) -> None:
        super().__init__(name, "Time (min:s)", ClockAxis("bottom"))
        self.getAxis("left").setWidth(AXIS_WIDTH)
        self.getAxis("left").setStyle(hideOverlappingLabels=False)
        self.getAxis("bottom").setVisible(timed)


class Stretches(pg.BarGraphItem):
    """Shaded stretches of time, behind a lane whose values lie within ±2."""

    def __init__(self) -> None:
        super().__init__(x0=[], x1=[], y0=-2, y1=2, pen=pg.mkPen(None))
        self.setZValue(-10)

    def shade(self, stretches: Sequence[Stretch]) -> None:
        self.setOpts(x0=[start for start, _ in stretches], x1=[end for _, end in stretches])


class WaveformLane(Lane):
    def __init__(self) -> None:
        super().__init__("Amplitude")
        self.speech = Stretches()
        self.curve = pg.PlotCurveItem()
        # Separate strokes draw many times faster than one long path.
        self.curve.setSegmentedLineMode("on")
        self.addItem(self.speech)
        self.addItem(self.curve)

    def draw(self, line: Line, peak: float) -> None:
        self.curve.setData(*line)
        reach = min(max(peak, QUIETEST_SCALE), 1.8)
        self.setYRange(-reach, reach, padding=0.04)

    def restyle(self, colours: Colours) -> None:
        super().restyle(colours)
        self.curve.setPen(colours.waveform)
        self.speech.setOpts(brush=colours.speech_fill)


class ScoreLane(Lane):
    """The frame for scores: 0 to 1, the line from which they count as raised, and the baseline."""

    def __init__(self) -> None:
        super().__init__("Score", timed=True)
        self.setYRange(0, 1, padding=0.06)
        self.getAxis("left").setTicks([[(0, "0"), (RAISED_FROM, str(RAISED_FROM)), (1, "1")]])
        self._threshold = pg.InfiniteLine(RAISED_FROM, angle=0)
        self._baseline = Stretches()
        self._calm = pg.ScatterPlotItem(symbol="o", size=7, pen=None)
        self._raised = pg.ScatterPlotItem(symbol="t1", size=10, pen=None)
        self._calm.setZValue(1)
        self._raised.setZValue(1)
        for item in (self._threshold, self._baseline, self._calm, self._raised):
            self.addItem(item)

    def mark(self, times: NDArray[np.float64], scores: NDArray[np.float64]) -> None:
        """A point for each score that is not NaN."""
        calm, raised = scores < RAISED_FROM, scores >= RAISED_FROM
        self._calm.setData(times[calm], scores[calm])
        self._raised.setData(times[raised], scores[raised])

    def show_baseline(self, stretch: Stretch | None) -> None:
        self._baseline.shade([stretch] if stretch else [])

    def restyle(self, colours: Colours) -> None:
        super().restyle(colours)
        self._threshold.setPen(dashed(colours.disabled))
        self._baseline.setOpts(brush=colours.baseline_fill)
        self._calm.setBrush(colours.blue)
        self._raised.setBrush(colours.orange)
