"""The map: a column for each ever narrower group, by a confound above and by the target below."""

from collections.abc import Iterator
from functools import partial

from PySide6.QtWidgets import QBoxLayout, QGridLayout, QWidget

from desktop_app.jobs.building import Building
from desktop_app.pages.evaluate.follow_ups import FollowUps
from desktop_app.pages.evaluate.views.interval_plot import shortened
from desktop_app.pages.evaluate.views.map_plot import MapPlot
from desktop_app.pages.evaluate.views.marks import marks_key
from desktop_app.pages.evaluate.views.tab import Tab
from desktop_app.widgets.controls import Button, Choice, ElidedLabel, Label
from desktop_app.widgets.empty_state import EmptyState
from desktop_app.widgets.layout import column, order_tabbing, row
from engine.confounds.embedding_map import EmbeddingMap, MapPanel
from engine.reports.results import Results

HINT = "Hover over a point to name it, and click to hear it. Or use the arrow keys and Space."


class MapView(QWidget):
    def __init__(self, embedding_map: EmbeddingMap, follow_ups: FollowUps) -> None:
        super().__init__()
        self._map, self._follow_ups = embedding_map, follow_ups
        self.within: dict[str, Choice] = {}
        self.plots: list[tuple[MapPanel, MapPlot]] = []
        self.caption = ElidedLabel(HINT, "muted")
        grid = QGridLayout()
        grid.setHorizontalSpacing(14)
        grid.setVerticalSpacing(3)
        held = [None, *embedding_map.within]
        for place, (level, fixed) in enumerate(zip(embedding_map.panels, held, strict=False)):
            grid.addLayout(self._heading(level, fixed), 0, place)
            grid.setColumnStretch(place, 1)
        layout = column(grid, self.caption, grow=grid, gap=4)
        layout.setContentsMargins(8, 8, 8, 2)
        self.setLayout(layout)
        follow_ups.guard(self._allow)
        Building(self, self._add_plots(grid))

    def _add_plots(self, grid: QGridLayout) -> Iterator[None]:
        for place, level in enumerate(self._map.panels[: len(self._map.within) + 1]):
            for line, by, name, groups in (
                (1, "group", level.confound, level.groups),
                (3, "label", self._map.target, self._map.labels),
            ):
                plot = MapPlot(f"{level.title}, coloured by {name}", level.points, by, groups)
                plot.pointed.connect(partial(self._name, level))
                plot.chosen.connect(partial(self._play, level))
                self.plots.append((level, plot))
                grid.addWidget(marks_key(name, groups), line, place)
                grid.addWidget(plot, line + 1, place)
                grid.setRowStretch(line + 1, 1)
                yield
        order_tabbing(self)

    def _heading(self, level: MapPanel, fixed: str | None) -> QBoxLayout:
        if fixed is None:
            return row(ElidedLabel(level.title, "strong"))
        words = f"{'And' if self.within else 'Within'} {shortened(fixed, 12)}"
        choice = self.within[fixed] = Choice(f"Look within which {fixed}")
        choice.offer(list(self._map.choices[fixed]), self._map.within[fixed])
        choice.activated.connect(partial(self._redraw, fixed))
        return row(Label(words, "strong"), choice, grow=choice)

    def _redraw(self, changed: str, _: int) -> None:
        # Narrower groups are left to the engine: the new group may have nobody in the old band.
        names = list(self.within)
        within = {n: self.within[n].currentText() for n in names[: names.index(changed) + 1]}
        if within[changed] != self._map.within[changed]:
            self._follow_ups.map_wanted.emit(within)

    def _allow(self, allowed: bool) -> None:
        for name, choice in self.within.items():
            choice.setEnabled(allowed)
            if allowed:  # After a cancelled redraw, the old map is still on show.
                choice.setCurrentText(self._map.within[name])

    def _name(self, level: MapPanel, place: int) -> None:
        point = level.points.iloc[place]
        text = (
            f"{point['file']}  ·  speaker {point['speaker']}  ·  "
            f"{level.confound}: {point['group']}  ·  {self._map.target}: {point['label']}"
        )
        self.caption.setText(text)
        for own, plot in self.plots:
            plot.mark(place if own is level else None)
            plot.setAccessibleDescription(text if own is level else HINT)

    def _play(self, level: MapPanel, place: int) -> None:
        point = level.points.iloc[place]
        channel = int(point.fillna(0).get("channel", 0))
        self._follow_ups.clip_wanted.emit(*point[["path", "start", "end"]], channel)


def map_tab(results: Results, follow_ups: FollowUps) -> Tab:
    if results.embedding_map:
        return "Map", partial(MapView, results.embedding_map, follow_ups)
    if not follow_ups.has_audio or results.assessment.cells.empty:
        return None
    return "Map", partial(_offer, follow_ups)


def _offer(follow_ups: FollowUps) -> QWidget:
    draw = partial(follow_ups.map_wanted.emit, {})
    button = Button("Draw the map", draw, "scatter-plot", "primary")
    follow_ups.guard(button.setEnabled)
    return EmptyState(
        "scatter-plot-outline",
        "See what separates the voices first",
        "The map shows everyone, then one sex, then one age band. A point is a person, or in a "
        "small cohort a recording. Whatever separates most cleanly is the easiest for a model to "
        "hear.\n\n"
        "The first map takes about half a minute to prepare. It goes into the reports you save.",
        button,
    )
