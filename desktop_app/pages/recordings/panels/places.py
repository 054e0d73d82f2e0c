"""A table of segments from anywhere in the study, each a click away."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

from PySide6.QtCore import QItemSelectionModel, Signal

from desktop_app.pages.recordings.annotating.sight import Sight
from desktop_app.widgets.text_table import LazyRows, TextTable
from desktop_app.wording import clock
from engine.annotations.tiers import SECOND, Segment
from engine.progress import Progress
from engine.study.store.annotations import Layer

Select = QItemSelectionModel.SelectionFlag
MOST = 5000
NAME_WIDTH = 84
Query = Callable[[str, int], list[tuple[Layer, Segment]]]
"""Of the study's annotations, given the rater and the most that are wanted."""


class Place(NamedTuple):
    layer: Layer
    segment: Segment
    recording: str = ""


def find_places(sight: Sight, query: Query, progress: Progress) -> list[Place]:
    # What is hidden from a rater must not use up the limit.
    found = sight.among(query(sight.rater, -1 if sight.rater else MOST))[:MOST]
    numbers = {layer.recording for layer, _ in found}
    names = {number: Path(sight.study.recordings.get(number).name).stem for number in numbers}
    return [Place(layer, segment, names[layer.recording]) for layer, segment in found]


class PlaceTable(TextTable):
    requested = Signal(object)

    def __init__(self, name: str) -> None:
        super().__init__(name)
        self.places: list[Place] = []
        self._quiet = False
        self.setSelectionMode(TextTable.SelectionMode.SingleSelection)
        self.selectionModel().selectionChanged.connect(self._request)

    def show_places(self, places: list[Place], heading: str, say: Callable[[Segment], str]) -> None:
        self.places, named = places, bool(places and places[0].recording)

        def word(row: int) -> Sequence[str]:
            _, segment, name = places[row]
            return (name, clock(segment.start / SECOND, 1), say(segment))[not named :]

        scroll = self.verticalScrollBar().value()
        self.show_rows(("Recording", "Start", heading)[not named :], LazyRows(len(places), word))
        if named:
            self.setColumnWidth(0, NAME_WIDTH)
        self.verticalScrollBar().setValue(scroll)

    def point_at(self, row: int | None) -> None:
        """Show where the editor is, without asking it to go there."""
        self._quiet = True
        if row is None:
            self.clearSelection()
        else:
            # selectRow would heed a Shift or Ctrl that is still held from a shortcut.
            flags = Select.ClearAndSelect | Select.Rows
            self.selectionModel().setCurrentIndex(self.model().index(row, 0), flags)
        self._quiet = False

    def go_to(self, row: int) -> None:
        self.point_at(row)
        self._request()

    def _request(self) -> None:
        for index in [] if self._quiet else self.selectionModel().selectedRows():
            self.requested.emit(self.places[index.row()])
