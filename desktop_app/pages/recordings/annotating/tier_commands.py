"""Adding, changing and removing tiers, which every recording of the study shares."""

from functools import partial

from PySide6.QtWidgets import QWidget

from desktop_app.pages.recordings.annotating.sheet import Sheet
from desktop_app.pages.recordings.annotating.sight import SCORE_TIER
from desktop_app.pages.recordings.annotating.tier_dialog import TierDialog
from desktop_app.pages.recordings.annotating.track import Track
from desktop_app.widgets.controls import Choice
from desktop_app.widgets.fields import Fields
from desktop_app.widgets.question import Question
from engine.annotations.editing import blank_copies
from engine.errors import VoxlensError
from engine.study.store.people import checked_name
from engine.study.store.tiers import TierSpec
from engine.text import folded


class TierCommands:
    def __init__(self, sheet: Sheet, parent: QWidget) -> None:
        self._sheet, self._open_study, self._parent = sheet, sheet.open_study, parent

    @property
    def can_add(self) -> bool:
        return bool(self._sheet.entry and self._sheet.sight.study.writable)

    @property
    def can_change(self) -> bool:
        """A rater who made a tier unrated would see its final labels."""
        return self._sheet.editable and not self._open_study.rater

    def add(self) -> None:
        TierDialog(self._parent, TierSpec(""), self._add, bool(self._open_study.rater))

    def change(self) -> None:
        if self.can_change and (track := self._sheet.track):
            TierDialog(self._parent, track.spec, partial(self._change, track.spec), blind=False)

    def remove(self) -> None:
        if track := self._sheet.track:
            heading = f"Remove the tier “{track.spec.name}”?"
            warning = (
                "Its segments go from every recording of the study, with every rater’s work on "
                "it. This cannot be undone."
            )
            dialog = Question(self._parent, heading, warning)
            dialog.submit_with("Remove tier", partial(self._remove, track.spec.name), "danger")

    def copy_boundaries(self) -> None:
        if not (target := self._sheet.track):
            return
        sources = [each.spec.name for each in self._sheet.tracks if self._is_source(each, target)]
        source, scope = Choice("From the tier", "No tier fits"), scope_choice()
        source.offer(sources, next(iter(sources), None))
        advice = f"Adds blank segments to “{target.spec.name}”, wherever it has none yet."
        heading = "Start from another tier’s boundaries"
        Question(self._parent, heading, advice, Fields(source, scope)).submit_with(
            "Copy boundaries",
            lambda: self._copy(source.currentText(), target, bool(scope.currentIndex())),
        )

    def _is_source(self, track: Track, target: Track) -> bool:
        fits = track is not target and track.of_points == target.of_points
        return fits and folded(track.spec.name) != SCORE_TIER

    def _copy(self, name: str, target: Track, everywhere: bool) -> None:
        """Suggestions count too: stripped of labels, they are where speech is and no more."""
        sight, source = self._sheet.sight, self._sheet.find(name)
        if source is None:
            raise VoxlensError("There is no other tier of the same kind. Find speech first.")
        annotations = sight.study.annotations
        layers = annotations.layers(
            recording=None if everywhere else target.layer.recording,
            tier=name,
            rater=source.layer.rater,
        )
        edits = []
        for layer, segments in layers.items():
            own = sight.layer(layer.recording, target.spec)
            present = annotations.segments(own)
            if added := blank_copies(segments, present).added:
                edits.append(annotations.replacement(own, [*present, *added]))
        if not edits:
            raise VoxlensError(f"“{name}” has no segments where this tier is still empty.")
        self._open_study.edit("Copy boundaries", *edits)

    def _add(self, spec: TierSpec) -> None:
        self._check_free(spec.name)
        self._sheet.sight.study.tiers.add(spec)
        self._announce(spec.name)

    def _change(self, old: TierSpec, new: TierSpec) -> None:
        tiers = self._sheet.sight.study.tiers

        def save(before: TierSpec, after: TierSpec) -> None:
            tiers.change(before.name, after)
            self._announce(after.name)

        if folded(new.name) != folded(old.name):
            self._check_free(new.name)
        self._open_study.change("Change a tier", partial(save, old, new), partial(save, new, old))

    def _check_free(self, name: str) -> None:
        if self._sheet.sight.study.tiers.find(checked_name(name, "tier")):
            raise VoxlensError(f"“{name}” is another tier’s name. Choose a different one.")

    def _remove(self, name: str) -> None:
        self._sheet.sight.study.tiers.remove(name)
        self._open_study.history.clear()
        self._open_study.tiers_changed.emit()

    def _announce(self, name: str) -> None:
        self._open_study.tiers_changed.emit()
        if track := self._sheet.find(name):
            self._sheet.go_to_track(track)


def scope_choice() -> Choice:
    choice = Choice("For")
    choice.offer(["This recording", "Every recording of the study"], "This recording")
    return choice
