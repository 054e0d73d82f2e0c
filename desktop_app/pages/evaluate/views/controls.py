"""What the room and the embedding predict, and whether anything leaks between speakers."""

from collections.abc import Iterator
from functools import partial
from itertools import chain, cycle

import numpy as np
import pandas as pd
import pyqtgraph as pg
from PySide6.QtWidgets import QBoxLayout, QWidget

from desktop_app.pages.evaluate.views.interval_plot import interval_plot, side_by_side
from desktop_app.pages.evaluate.views.marks import MARKS, marks_key
from desktop_app.pages.evaluate.views.tab import Tab
from desktop_app.theme.colours import Colours
from desktop_app.widgets.blocks import block_page, drawn
from desktop_app.widgets.controls import ElidedLabel
from desktop_app.widgets.layout import column, panel
from desktop_app.widgets.plot import Axes, Plot
from engine.confounds.controls.outcome import Controls
from engine.reports import wording
from engine.reports.document import Facts
from engine.reports.results import Results
from engine.reports.sections.controls import leaks, room

PLOT_HEIGHT = 290
TICKS_HZ = (125, 250, 500, 1000, 2000, 4000, 8000)


class NoiseAxes(Axes):
    def __init__(self, floors: pd.DataFrame) -> None:
        super().__init__("Level (dB below full scale)", "Frequency (Hz)")
        octaves = np.log2(floors["hz"].astype(float))
        self._lines = [
            (colour, self.plot(octaves[own.index].tolist(), own["level_db"].tolist(), symbol=mark))
            for (_, own), (colour, mark, _) in zip(
                floors.groupby("group", sort=False), cycle(MARKS)
            )
        ]
        self.getAxis("bottom").setTicks([[(np.log2(hz), f"{hz:,}") for hz in TICKS_HZ]])
        levels = floors["level_db"]
        self.setRange(
            xRange=(octaves.min(), octaves.max()), yRange=(levels.min() - 3, levels.max() + 3)
        )

    def restyle(self, colours: Colours) -> None:
        super().restyle(colours)
        for name, line in self._lines:
            colour = getattr(colours, name)
            line.opts["antialias"] = True
            line.setPen(pg.mkPen(colour, width=1.5))
            line.setSymbolPen(None)
            line.setSymbolBrush(colour)
            line.setSymbolSize(6)


def controls_tab(results: Results) -> Tab:
    controls = results.controls
    return ("Controls", partial(_view, results, controls)) if controls else None


def _view(results: Results, controls: Controls) -> QWidget:
    words = drawn(room(results), leaks(results), [Facts([("What was run", controls.method)])])
    return block_page("Controls", later=chain(_pictures(results, controls), words))


def _pictures(results: Results, controls: Controls) -> Iterator[QWidget]:
    plots = side_by_side(_predictability(controls), _noise_floors(results, controls))
    pictures = panel(plots)
    pictures.setFixedHeight(max(PLOT_HEIGHT * bool(plots.count()), plots.minimumSize().height()))
    yield pictures


def _predictability(controls: Controls) -> QBoxLayout | None:
    frame = controls.predictability.dropna(subset="value")
    mixed = frame["metric"].nunique() > 1
    rows = frame.assign(
        name=[
            f"{each.source} → {each.predicted}" + f" ({wording.metric_name(each.metric)})" * mixed
            for each in frame.itertuples()
        ],
        colour=["blue" if is_target else "orange" for is_target in frame["is_target"]],
    )
    metrics = " or ".join(map(wording.metric_name, frame["metric"].unique()))
    return interval_plot(
        "What the room and the embedding predict",
        rows,
        f"{metrics} with 95% interval",
        0.5 if metrics == "AUC" else None,
    )


def _noise_floors(results: Results, controls: Controls) -> QBoxLayout | None:
    floors = controls.noise_floors.dropna(subset="level_db").reset_index(drop=True)
    if floors.empty:
        return None
    title = "The noise in the pauses"
    plot = Plot(title, NoiseAxes(floors))
    key = marks_key(results.target.name, [str(group) for group in floors["group"].unique()])
    return column(ElidedLabel(title, "strong"), key, plot, grow=plot, gap=2)
