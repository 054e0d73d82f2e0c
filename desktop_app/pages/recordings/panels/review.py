"""A queue of segments across the study. Each is played, and one key deals with it."""

from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QWidget

from desktop_app.jobs.job import Job
from desktop_app.pages.recordings.annotating.sheet import Sheet
from desktop_app.pages.recordings.panels.places import MOST, Place, PlaceTable, find_places
from desktop_app.widgets.controls import Button, Choice, Label
from desktop_app.widgets.layout import column, row
from engine.annotations.tiers import SECOND, Segment

if TYPE_CHECKING:
    from desktop_app.state.open_study import Sites

UNLABELLED, UNCERTAIN = "Unlabelled", "Least confident"
ADVICE = "Steps through the current tier in every recording, and plays each segment."
KEYS = {
    UNLABELLED: "A number labels it, or Enter types a label. N skips, and Shift+N goes back.",
    UNCERTAIN: "A accepts it, a number corrects it, and Delete removes it. N skips.",
}


class ReviewPanel(QWidget):
    def __init__(self, sheet: Sheet) -> None:
        super().__init__()
        self._sheet = sheet
        self.kind = Choice("Segments to review")
        self._button = Button("Start", self._toggle)
        self.advice = Label(role="muted", wrap=True)
        self.table = PlaceTable("Review queue")
        top = row(self.kind, self._button, grow=self.kind, gap=6)
        self.setLayout(column(top, self.advice, self.table, grow=self.table, gap=6))
        self.job = Job(self)
        self.job.succeeded.connect(self._begin)
        self.table.requested.connect(self._count)
        sheet.rebuilt.connect(self._enable)
        open_study = sheet.open_study
        for signal in (open_study.replaced, open_study.withdrawing, open_study.rater_changed):
            signal.connect(self._reset)
        self._reset()

    def step(self, by: int) -> None:
        places, place = self.table.places, self.table.currentIndex().row() + by
        if places and place == len(places):
            self._stop("That was the last. Start again to see any that were skipped.")
        elif places and place >= 0:
            self.table.go_to(place)

    def move_on(self, decided: Segment) -> None:
        """If it was the one under review, even with its boundaries moved."""
        track, place = self._sheet.track, self.table.currentIndex().row()
        if track and self.table.places and place >= 0:
            layer, segment, _ = self.table.places[place]
            if layer == track.layer and _coincide(segment, decided):
                self.step(1)

    def go_back(self, sites: "Sites") -> None:
        """To a decision that was undone, so that the next key takes it again and moves on."""
        for place, (layer, segment, _) in enumerate(self.table.places):
            site = sites.get(layer.recording)
            if site and site[0] == layer.tier and _coincide(segment, site[1]):
                self.table.go_to(place)
                return

    def _toggle(self) -> None:
        if self.table.places:
            self._stop(ADVICE)
        elif track := self._sheet.track:
            sight = self._sheet.sight
            annotations, uncertain = sight.study.annotations, self.kind.currentText() == UNCERTAIN
            query = annotations.uncertain if uncertain else annotations.unlabelled
            self._tier = track.spec.name
            self.job.start("Looking", partial(find_places, sight, partial(query, self._tier)))

    def _begin(self, places: list[Place]) -> None:
        uncertain = self.kind.currentText() == UNCERTAIN
        if not places:
            lacking = "suggestions" if uncertain else "unlabelled segments"
            self._stop(f"“{self._tier}” has no {lacking} in any recording.")
            return
        if uncertain:
            self.table.show_places(places, "Sure", lambda each: f"{each.confidence:.2f}")
        else:
            self.table.show_places(places, "Length", _length)
        self._button.become("Stop")
        self.kind.setEnabled(False)
        self.table.go_to(0)

    def _count(self) -> None:
        total = len(self.table.places)
        place = f"{self.table.currentIndex().row() + 1:,} of {total:,}{'+' * (total == MOST)}"
        self.advice.setText(f"{place} in “{self._tier}”. {KEYS[self.kind.currentText()]}")

    def _stop(self, advice: str) -> None:
        self.job.cancel()
        self.table.show_places([], "", _length)
        self.advice.setText(advice)
        self._button.become("Start")
        self.kind.setEnabled(True)

    def _reset(self) -> None:
        blind = bool(self._sheet.open_study.rater)
        self.kind.offer([UNLABELLED] if blind else [UNLABELLED, UNCERTAIN], UNLABELLED)
        self._stop(ADVICE)

    def _enable(self) -> None:
        self._button.setEnabled(bool(self._sheet.tracks or self.table.places))


def _coincide(one: Segment, other: Segment) -> bool:
    return min(one.end, other.end) > max(one.start, other.start) or one.start == other.start


def _length(segment: Segment) -> str:
    return f"{(segment.end - segment.start) / SECOND:.1f} s"
