"""The current tier as a list, or whatever a search of the whole study finds."""

from functools import partial

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QWidget

from desktop_app.jobs.job import Job
from desktop_app.pages.recordings.annotating.sheet import Sheet
from desktop_app.pages.recordings.annotating.track import Track
from desktop_app.pages.recordings.panels.places import MOST, Place, PlaceTable, find_places
from desktop_app.widgets.controls import ElidedLabel, native_keys, text_field
from desktop_app.widgets.layout import column
from engine.annotations.tiers import Segment
from engine.phrases import counted

TYPING_PAUSE_MS = 200


class LabelsPanel(QWidget):
    def __init__(self, sheet: Sheet) -> None:
        super().__init__()
        self._sheet = sheet
        self._listed: tuple[Track, list[Segment]] | None = None
        self.search = text_field(
            "Search labels", placeholder=native_keys("Search the study (Ctrl+F)")
        )
        self.summary = ElidedLabel(role="muted")
        self.table = PlaceTable("Labels")
        self.setLayout(column(self.search, self.summary, self.table, grow=self.table, gap=6))
        self.job = Job(self)
        self.job.succeeded.connect(self._show_found)
        self._pause = QTimer(self, singleShot=True, interval=TYPING_PAUSE_MS)
        self._pause.timeout.connect(self._search)
        self.search.textChanged.connect(self._restart)
        self.search.returnPressed.connect(self._go_to_next)
        sheet.chosen.connect(self._list_tier)
        open_study = sheet.open_study
        open_study.layer_changed.connect(self._search_again)
        for signal in (
            open_study.replaced,
            open_study.rater_changed,
            open_study.tiers_changed,
            open_study.cohort_changed,
        ):
            signal.connect(self._restart)

    @property
    def _wanted(self) -> str:
        return self.search.text().strip() if self._sheet.open_study.study else ""

    def _restart(self) -> None:
        """What was found goes at once: it may be hidden from whoever is labelling now."""
        self.job.cancel()
        self._listed = None
        self._show([], "Searching…" if self._wanted else "")
        self._list_tier()
        self._search_again()

    def _search_again(self) -> None:
        self._pause.start()

    def _search(self) -> None:
        if self._wanted:
            sight = self._sheet.sight
            query = partial(sight.study.annotations.search, self._wanted)
            self.job.start("Searching", partial(find_places, sight, query))

    def _show_found(self, places: list[Place]) -> None:
        row = self.table.currentIndex().row()
        count = counted(len(places), "label")
        self._show(places, f"The first {count} found" if len(places) == MOST else f"{count} found")
        self.table.point_at(row if 0 <= row < len(places) else None)

    def _go_to_next(self) -> None:
        if self.table.places:
            self.table.go_to((self.table.currentIndex().row() + 1) % len(self.table.places))

    def _list_tier(self) -> None:
        if self._wanted:
            return
        if not (track := self._sheet.track):
            self._listed = None
            self._show([], "No tier yet")
            return
        if not (self._listed and self._listed[0] is track and self._listed[1] is track.segments):
            self._listed = track, track.segments
            summary = counted(len(track.segments), "segment")
            if suggested := sum(each.machine for each in track.segments):
                summary += f", {suggested:,} suggested (?)"
            self._show([Place(track.layer, s) for s in track.segments], summary, track.spec.name)
        self.table.point_at(track.index_of(self._sheet.segment))

    def _show(self, places: list[Place], summary: str, heading: str = "Label") -> None:
        self.summary.setText(summary)
        self.table.show_places(places, heading, _wording)


def _wording(segment: Segment) -> str:
    return "? " * segment.machine + " ".join(segment.label.split())
