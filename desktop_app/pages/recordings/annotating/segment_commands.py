"""What the keys and buttons do to the segments of the current tier."""

import numpy as np
from PySide6.QtCore import QObject, Signal

from desktop_app.pages.recordings.annotating.sheet import Sheet
from engine.annotations import editing
from engine.annotations.editing import Change, Edge
from engine.annotations.tiers import TURNS, Segment, ticks
from engine.text import folded

NUDGE_PIXELS = 3


class SegmentCommands(QObject):
    decided = Signal(object)
    """This segment was labelled, accepted or deleted, so a review can move on."""

    def __init__(self, sheet: Sheet) -> None:
        super().__init__(sheet)
        self._sheet, self._view = sheet, sheet.view

    @property
    def can_mark_participant(self) -> bool:
        sheet = self._sheet
        in_turns = sheet.track and folded(sheet.track.spec.name) == TURNS
        return bool(in_turns and sheet.editable and not sheet.open_study.rater)

    def step_tier(self, by: int) -> None:
        sheet = self._sheet
        if sheet.track:
            place = min(max(sheet.tracks.index(sheet.track) + by, 0), len(sheet.tracks) - 1)
            sheet.go_to_track(sheet.tracks[place])

    def step_segment(self, by: int) -> None:
        if not (track := self._sheet.track):
            return
        if (index := track.index_of(self._sheet.segment)) is None:
            index = int(np.searchsorted(track.starts, self._cursor)) - (by > 0)
        if 0 <= index + by < len(track.segments):
            self._sheet.choose(track.segments[index + by])

    def create(self, label: str = "") -> bool:
        """An interval over the selection, or a point at the cursor."""
        track, (start, end) = self._sheet.track, self._sheet.span
        if track and track.of_points:
            start = end = self._cursor
        elif start == end:
            return False
        return self._sheet.apply("Add a segment", Change((), (Segment(start, end, label),)))

    def split(self) -> None:
        """In a gap, it marks all from the last segment up to the cursor."""
        sheet, at = self._sheet, self._cursor
        if not sheet.track or sheet.track.of_points:
            self.create()
        elif segment := self._holding(at):
            sheet.apply("Split a segment", editing.split(segment, at))
        elif (start := editing.room_around(sheet.track.segments, at, at, at).start) < at:
            sheet.apply("Add a segment", Change((), (Segment(start, at),)))

    def merge(self) -> None:
        track, segments = self._sheet.track, self._sheet.targets()
        if track and not track.of_points:
            if (index := track.index_of(self._sheet.segment)) is not None:
                segments = track.segments[index : index + 2]
            self._sheet.apply("Merge segments", editing.merge(segments))

    def delete(self) -> None:
        targets = self._sheet.targets()
        self._decide("Delete segments", targets, Change(tuple(targets)))

    def accept(self) -> None:
        targets = self._sheet.targets()
        self._decide("Accept suggestions", targets, editing.accept(targets))

    def accept_all(self) -> None:
        if track := self._sheet.track:
            self._sheet.apply("Accept suggestions", editing.accept(track.segments), stay=True)

    def relabel(self, segments: list[Segment], label: str) -> None:
        changes = [editing.relabel(each, label) for each in segments]
        removed = tuple(each for change in changes for each in change.removed)
        added = tuple(each for change in changes for each in change.added)
        self._decide("Label segments", segments, Change(removed, added))

    def give_label(self, number: int) -> None:
        """From the tier's set. 0 clears it. With nothing there yet, it makes the segment too."""
        track = self._sheet.track
        if track and number <= len(track.spec.labels):
            label = track.spec.labels[number - 1].text if number else ""
            if targets := self._sheet.targets():
                self.relabel(targets, label)
            elif label:
                self.create(label)

    def nudge_edge(self, edge: Edge, by: int) -> None:
        if segment := self._sheet.segment:
            self._move_edge(segment, edge, getattr(segment, edge) + by * self._nudge)

    def nudge(self, by: int) -> None:
        sheet = self._sheet
        if sheet.track and sheet.segment:
            moved = editing.shift(sheet.track.segments, sheet.segment, by * self._nudge, self._end)
            sheet.apply("Move a segment", moved)

    def pull_boundary(self) -> None:
        """Bring the nearest one to the cursor."""
        track, at = self._sheet.track, self._cursor
        if track and track.segments:
            distances = np.abs(np.array([track.starts, track.ends]) - at)
            is_end, index = np.unravel_index(distances.argmin(), distances.shape)
            self._move_edge(track.segments[index], "end" if is_end else "start", at)

    def mark_participant(self) -> None:
        """The chosen turn's speaker, or nobody if it is that speaker already."""
        sheet, entry, open_study = self._sheet, self._sheet.entry, self._sheet.open_study
        if not (self.can_mark_participant and entry and sheet.segment):
            return
        recordings, before = sheet.sight.study.recordings, entry.voice
        after = "" if before == sheet.segment.label else sheet.segment.label

        def set_voice(label: str) -> None:
            recordings.set_voice(entry.id, label)
            open_study.cohort_changed.emit()

        open_study.change(
            "Mark the participant",
            lambda: set_voice(after),
            lambda: set_voice(before),
            {entry.id: None},
        )

    @property
    def _cursor(self) -> int:
        return ticks(self._view.cursor)

    @property
    def _end(self) -> int:
        return ticks(self._view.duration)

    @property
    def _nudge(self) -> int:
        return ticks(NUDGE_PIXELS * self._view.pixel_s)

    def _holding(self, time: int) -> Segment | None:
        """Of several that overlap there, the chosen one."""
        chosen, track = self._sheet.segment, self._sheet.track
        if chosen and chosen.start <= time <= chosen.end:
            return chosen
        return track.at(time) if track else None

    def _move_edge(self, segment: Segment, edge: Edge, to: int) -> None:
        if track := self._sheet.track:
            change = editing.move_edge(track.segments, segment, edge, to, self._end)
            self._sheet.apply("Move a boundary", change)

    def _decide(self, text: str, targets: list[Segment], change: Change) -> None:
        """Confirming what is there already is a decision too."""
        saved = self._sheet.apply(text, change, stay=len(targets) > 1)
        if len(targets) == 1 and (saved or not change.removed):
            self.decided.emit(targets[0])
