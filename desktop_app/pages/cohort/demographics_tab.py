"""A plot for each column."""

from collections.abc import Iterator
from functools import partial

import pyqtgraph as pg
from PySide6.QtCore import Qt
from PySide6.QtGui import QFontMetrics, QShowEvent
from PySide6.QtWidgets import QApplication, QGridLayout, QWidget

from desktop_app.jobs.building import Building
from desktop_app.jobs.job import Job
from desktop_app.jobs.refresh import Refresh
from desktop_app.pages.cohort.distributions import Distribution, distributions_of
from desktop_app.pages.cohort.work import StudyWork
from desktop_app.theme.colours import Colours
from desktop_app.widgets.controls import ElidedLabel, Label
from desktop_app.widgets.layout import STRETCH, column, panel, scrolling
from desktop_app.widgets.plot import Axes, Plot
from desktop_app.widgets.slot import discard
from engine.phrases import counted

ACROSS = 3
MOST_PLOTS = 24
PLOT_HEIGHT = 225
WIDEST_TITLE, WIDEST_NAME = 170, 120


class DemographicsTab(QWidget):
    def __init__(self, work: StudyWork) -> None:
        super().__init__()
        self._work = work
        self.distributions: list[Distribution] = []
        self._cards: list[QWidget] = []
        self._grid = QGridLayout()
        self._grid.setSpacing(18)
        for place in range(ACROSS):
            self._grid.setColumnStretch(place, 1)
        self._rest = Label(role="muted")
        content = column(self._grid, self._rest, STRETCH)
        content.setContentsMargins(10, 14, 10, 0)
        self.setLayout(column(scrolling(content, "Demographics")))
        self._counting = Refresh(Job(work), "Counting")
        self._counting.ready.connect(self._draw)
        self._counting.job.failed.connect(work.open_study.failed)
        work.cleared.connect(lambda: self._draw([]))

    def show_study(self) -> None:
        if self.isVisible():
            self._counting.request(partial(distributions_of, self._work.snapshot))

    def showEvent(self, event: QShowEvent) -> None:
        self.show_study()

    def _draw(self, distributions: list[Distribution]) -> None:
        if distributions == self.distributions:
            return
        discard(*self._cards)
        self.distributions = distributions
        self._cards = []
        Building(self, self._add_cards(distributions))
        rest = max(0, len(distributions) - MOST_PLOTS)
        self._rest.setText(f"{counted(rest, 'more column')} not drawn." if rest else "")

    def _add_cards(self, distributions: list[Distribution]) -> Iterator[None]:
        for place, spread in enumerate(distributions[:MOST_PLOTS]):
            if distributions is not self.distributions:
                return
            self._cards.append(card := _card(spread))
            self._grid.addWidget(card, *divmod(place, ACROSS))
            yield


def _card(spread: Distribution) -> QWidget:
    blanks = f"{spread.blanks:,} blank" if spread.blanks else ""
    facts = "; ".join(
        filter(None, [counted(sum(spread.counts), spread.unit), spread.summary, blanks])
    )
    plot = Plot(f"{spread.title}: {facts}", _Histogram(spread) if spread.edges else _Bars(spread))
    plot.setAccessibleDescription(
        ", ".join(f"{name} {n}" for name, n in zip(spread.names, spread.counts, strict=False))
    )
    plot.setFixedHeight(PLOT_HEIGHT)
    plot.setMinimumWidth(1)
    titles = ElidedLabel(spread.title, "strong"), ElidedLabel(facts, "muted")
    return panel(column(*titles, plot, gap=2))


def _elided(text: str, width: int) -> str:
    return QFontMetrics(QApplication.font()).elidedText(text, Qt.TextElideMode.ElideMiddle, width)


class _Counts(Axes):
    """Bars whose heights lie along the axis at `side`."""

    def __init__(self, spread: Distribution, side: str, bars: pg.BarGraphItem) -> None:
        names = [_elided(spread.title, WIDEST_TITLE), f"{spread.unit}s".capitalize()]
        super().__init__(*(names if side == "bottom" else reversed(names)))
        self._bars = bars
        self.addItem(bars)
        if max(spread.counts) < 8:  # There is no half of a person.
            self.getAxis(side).setTickSpacing(levels=[(1, 0)])

    def restyle(self, colours: Colours) -> None:
        super().restyle(colours)
        self._bars.setOpts(brush=colours.blue, pen=colours.card)


class _Histogram(_Counts):
    def __init__(self, spread: Distribution) -> None:
        edges = spread.edges
        bars = pg.BarGraphItem(x0=edges[:-1], x1=edges[1:], height=spread.counts)
        super().__init__(spread, "left", bars)
        self.setXRange(edges[0], edges[-1], padding=0.05)
        self.setYRange(0, 1.1 * max(spread.counts), padding=0)


class _Bars(_Counts):
    def __init__(self, spread: Distribution) -> None:
        places = list(range(len(spread.counts)))
        thickness = min(0.72, 0.17 * len(places))
        bars = pg.BarGraphItem(x0=0, y=places, width=spread.counts, height=thickness)
        self._figures = [pg.TextItem(f"{count:,}", anchor=(0, 0.5)) for count in spread.counts]
        super().__init__(spread, "bottom", bars)
        for place, figure in enumerate(self._figures):
            figure.setPos(spread.counts[place], place)
            self.addItem(figure)
        self.invertY()
        names = [_elided(name, WIDEST_NAME) for name in spread.names]
        self.getAxis("left").setTicks([[*enumerate(names)]])
        widest = max(map(QFontMetrics(QApplication.font()).horizontalAdvance, names))
        self.getAxis("left").setWidth(widest + 36)
        self.setXRange(0, 1.25 * max(spread.counts), padding=0)
        self.setYRange(-0.6, len(places) - 0.4, padding=0)

    def restyle(self, colours: Colours) -> None:
        super().restyle(colours)
        for figure in self._figures:
            figure.setColor(colours.text)
