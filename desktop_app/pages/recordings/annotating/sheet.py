"""The open recording's tiers as they are stored, and the tier and segment being worked on."""

from PySide6.QtCore import QObject, Signal

from desktop_app.pages.recordings.annotating.sight import Sight
from desktop_app.pages.recordings.annotating.track import Track
from desktop_app.pages.recordings.timeline.view import TimeView
from desktop_app.state.open_study import OpenStudy
from engine.annotations.editing import Change
from engine.annotations.tiers import SECOND, TURNS, Segment, ticks
from engine.study.store.annotations import Edit, Layer
from engine.study.store.recordings import StudyRecording
from engine.text import folded

POINT_LEEWAY_PIXELS = 4


class Sheet(QObject):
    rebuilt = Signal()
    """There are other tracks."""
    changed = Signal()
    """A track has other segments."""
    chosen = Signal()
    """Sent after either of those too."""

    def __init__(self, open_study: OpenStudy, parent: QObject) -> None:
        super().__init__(parent)
        self.open_study = open_study
        self.view = TimeView(self)
        self.entry: StudyRecording | None = None
        self.tracks: list[Track] = []
        self.track: Track | None = None
        self.segment: Segment | None = None
        open_study.tiers_changed.connect(self._rebuild)
        open_study.rater_changed.connect(self._change_rater)
        open_study.layer_changed.connect(self._reload)
        self.view.selected.connect(self._follow_selection)
        self.view.cursor_moved.connect(self._follow_playing)

    @property
    def sight(self) -> Sight:
        assert self.open_study.study
        return Sight(self.open_study.study, self.open_study.rater)

    @property
    def editable(self) -> bool:
        return bool(self.track and self.track.editable)

    @property
    def span(self) -> tuple[int, int]:
        start, end = self.view.selection
        return ticks(start), ticks(end)

    def use(self, entry: StudyRecording | None) -> None:
        self.entry = entry
        self._rebuild()

    def find(self, tier: str) -> Track | None:
        return next((each for each in self.tracks if folded(each.spec.name) == folded(tier)), None)

    def segment_of(self, track: Track) -> Segment | None:
        return self.segment if track is self.track else None

    def targets(self) -> list[Segment]:
        """The chosen segment, or else those in the selection."""
        if self.segment:
            return [self.segment]
        return self.track.within(*self.span) if self.track else []

    def is_participant(self, track: Track, segment: Segment) -> bool:
        voice = self.entry.voice if self.entry else ""
        return bool(voice) and segment.label == voice and folded(track.spec.name) == TURNS

    def go_to_track(self, track: Track) -> None:
        if track is not self.track:
            self.track, self.segment = track, None
            self._follow_selection()
            self.chosen.emit()

    def go_to(self, tier: str, place: Segment) -> None:
        """To that segment as it is now. If it is gone or hidden, only its time is selected."""
        if track := self.find(tier):
            self.go_to_track(track)
            known = track.index_of(place) is not None
            if segment := place if known else track.at((place.start + place.end) // 2):
                self.choose(segment)
                return
        self.view.select(place.end / SECOND, place.start / SECOND)
        self.view.reveal(*self.view.selection)

    def glance_at(self, segment: Segment) -> None:
        """Bring it into view unless some of it is, and leave the selection as it is."""
        start, end = segment.start / SECOND, segment.end / SECOND
        if end < self.view.start or start > self.view.end:
            self.view.reveal(start, end)

    def choose(self, segment: Segment, reveal: bool = True) -> None:
        self.view.select(segment.end / SECOND, segment.start / SECOND)
        if reveal:
            self.view.reveal(*self.view.selection)
        self.mark(segment)

    def mark(self, segment: Segment | None) -> None:
        """Choose it, and leave the selection as it is."""
        if segment != self.segment:
            self.segment = segment
            self.chosen.emit()

    def apply(self, text: str, change: Change, stay: bool = False) -> bool:
        """Save a change to the current tier, and choose its result unless told to `stay`."""
        if not (self.track and self.track.editable and (change.removed or change.added)):
            return False
        if not self.open_study.edit(text, Edit(self.track.layer, *change)):
            return False
        if change.added and not stay:
            if self.view.heard is None:
                self.choose(change.added[0], reveal=False)
            else:  # A new selection would stop the playing.
                self.mark(change.added[0])
        return True

    def _rebuild(self) -> None:
        current = self.track.spec.name if self.track else ""
        self.tracks = []
        if self.entry and self.open_study.study:
            sight = self.sight
            for spec in sight.tiers():
                track = Track(spec, sight.layer(self.entry.id, spec), sight.may_edit(spec))
                track.hold(sight.segments(track.layer))
                self.tracks.append(track)
        self.track = self.find(current) or next(iter(self.tracks), None)
        self.segment = self._under_selection()
        self.rebuilt.emit()
        self.changed.emit()
        self.chosen.emit()

    def _change_rater(self) -> None:
        # The selection is often a segment of the last rater's, whose boundaries it would give away.
        self.view.select(0, 0)
        self._rebuild()
        if not self.editable and (own := [each for each in self.tracks if each.editable]):
            self.go_to_track(own[0])

    def _reload(self, layer: Layer) -> None:
        track = self.find(layer.tier)
        if track and layer.recording == track.layer.recording:
            track.hold(self.sight.segments(track.layer))
            if track is self.track and track.index_of(self.segment) is None:
                self.segment = self._under_selection()
            self.changed.emit()
            self.chosen.emit()

    def _under_selection(self) -> Segment | None:
        start, end = self.span
        if self.track is None:
            return None
        if start == end:
            leeway = ticks(POINT_LEEWAY_PIXELS * self.view.pixel_s)
            return self.track.at(ticks(self.view.cursor), leeway)
        return next(
            (s for s in self.track.within(start, end) if (s.start, s.end) == self.span), None
        )

    def _follow_selection(self) -> None:
        self.mark(self._under_selection())

    def _follow_playing(self) -> None:
        if self.view.heard is not None and self.view.anchor == self.view.reach:
            self._follow_selection()
