"""The model's score for each stretch of speech against a calm baseline, or why it has none."""

import math
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from desktop_app.jobs.job import ProcessJob
from desktop_app.jobs.tasks import Segment, score_segments
from desktop_app.pages.recordings.annotating.sight import SCORE_PREFIX, SCORE_TIER
from desktop_app.pages.recordings.recording import LONG_S, Recording
from desktop_app.pages.recordings.timeline.view import TimeView
from desktop_app.state.workspace import Workspace
from desktop_app.widgets.banner import Banner
from desktop_app.widgets.controls import Button, Label
from desktop_app.widgets.layout import column
from desktop_app.widgets.text_table import TextTable
from desktop_app.wording import clock, score_text, score_words
from engine.annotations import tiers
from engine.live.baseline import NO_BASELINE

MARK_ADVICE = "Drag across some calm speech, then press Use as calm baseline."


class ScoresPanel(QWidget):
    changed = Signal()
    keep_requested = Signal(object)
    """As this Tier of suggestions."""

    def __init__(self, workspace: Workspace, view: TimeView, banner: Banner) -> None:
        super().__init__()
        self._workspace, self._view, self._banner = workspace, view, banner
        self._recording: Recording | None = None
        self._asked = self._waiting = False
        self.segments: list[Segment] = []
        self.job = ProcessJob(self)
        self.advice, self.note = Label(role="muted", wrap=True), Label(wrap=True)
        self.table = TextTable("Speech segments")
        self._mark = Button("Use as calm baseline", self.mark_baseline)
        self._score = Button("Score this recording", self._rescore)
        self._keep = Button("Keep as suggestions in a tier", self._request_keeping)
        parts = (self._mark, self._score, self.advice, self.table, self.note, self._keep)
        self.setLayout(column(*parts, grow=self.table, gap=6))
        self.table.selectionModel().selectionChanged.connect(self._choose)
        view.selected.connect(self._enable)
        self.job.succeeded.connect(self._show_segments)
        self.job.failed.connect(self._show_error)
        self.job.cancelled.connect(self._forget)
        workspace.models.replaced.connect(self._follow_model)
        workspace.models.changed.connect(self._score_when_ready)

    @property
    def baseline(self) -> tuple[float, float] | None:
        return self._workspace.baselines.get(self._recording.path) if self._recording else None

    def use(self, recording: Recording | None) -> None:
        """None while a rater is labelling."""
        self._recording = recording if recording and recording.readers else None
        self.job.cancel()
        self._forget()
        self._score_unasked()

    def mark_baseline(self) -> None:
        start, end = self._view.selection
        if self._recording and start < end:
            self._workspace.baselines[self._recording.path] = start, end
            self._view.select(end, end)
            self._rescore()

    def _score_unasked(self) -> None:
        recording = self._recording
        if recording and recording.seconds <= LONG_S and (self.baseline or not recording.entry):
            self._rescore()

    def _forget(self) -> None:
        self._asked = self._waiting = False
        self._list([], "" if self.baseline else MARK_ADVICE)

    def _follow_model(self) -> None:
        if self._asked:
            self._rescore()

    def _rescore(self) -> None:
        self.job.cancel()
        self._workspace.models.prepare()
        self._asked = self._waiting = True
        self._list([], "There are no scores until the model is ready.")
        self._score_when_ready()

    def _score_when_ready(self) -> None:
        models = self._workspace.models
        if self._waiting and models.ready and models.model and self._recording:
            self._waiting = False
            self._list([], "Looking for speech…")
            study, entry = self._workspace.open_study.study, self._recording.entry
            place = (study, entry.id) if study and entry else None
            path, channel = self._recording.path, self._recording.channel
            task = partial(
                score_segments, path, self.baseline, models.model, place, channel=channel
            )
            self.job.start("Scoring speech", task)

    def _show_segments(self, segments: list[Segment]) -> None:
        if not segments:
            advice = "No speech was found in this recording."
        elif self.baseline and all(math.isnan(segment.score) for segment in segments):
            advice = f"Nothing could be scored. {segments[-1].reason}"
        elif self.baseline:
            start, end = self.baseline
            advice = f"Compared with the calm baseline, {clock(start, 1)} to {clock(end, 1)}."
        else:
            advice = MARK_ADVICE
        self._list(segments, advice)

    def _show_error(self, error: Exception) -> None:
        self._forget()
        self._banner.show_error(error)

    def _list(self, segments: list[Segment], advice: str) -> None:
        self.segments = segments
        self.advice.setText(advice)
        self.note.clear()
        rows = [(clock(each.start, 1), score_text(each.score), _note(each)) for each in segments]
        self.table.show_rows(("Start", "Score", "Note"), rows)
        self._enable()
        self.changed.emit()

    def _enable(self) -> None:
        recording, study = self._recording, self._workspace.open_study.study
        self._mark.setEnabled(bool(recording) and self._view.anchor != self._view.reach)
        self._score.setVisible(bool(recording) and not self._asked)
        can_keep = bool(recording and recording.entry and study and study.writable)
        self._keep.setVisible(can_keep and any(not math.isnan(s.score) for s in self.segments))

    def _request_keeping(self) -> None:
        found = [_suggestion(each) for each in self.segments if not math.isnan(each.score)]
        self.keep_requested.emit(tiers.Tier(SCORE_TIER, tiers.TierKind.INTERVAL, tuple(found)))

    def _choose(self) -> None:
        if rows := [index.row() for index in self.table.selectionModel().selectedRows()]:
            first, last = self.segments[min(rows)], self.segments[max(rows)]
            times = f"{clock(first.start, 1)} to {clock(last.end, 1)}"
            self.note.setText(f"{times}: {_note(first)}" if first is last else times)
            self._view.select(last.end, first.start)
            self._view.reveal(first.start, last.end)


def _note(segment: Segment) -> str:
    reason = "No baseline" if segment.reason == NO_BASELINE else segment.reason
    meaning = reason if math.isnan(segment.score) else score_words(segment.score)
    return f"{meaning.rstrip('.')}. {segment.warning}" if segment.warning else meaning


def _suggestion(scored: Segment) -> tiers.Segment:
    label = SCORE_PREFIX + score_words(scored.score).lower()
    confidence = max(scored.score, 1 - scored.score)
    return tiers.Segment(
        tiers.ticks(scored.start), tiers.ticks(scored.end), label, True, confidence
    )
