"""The Recordings page."""

import math
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QHideEvent, QShortcut
from PySide6.QtWidgets import QStackedWidget

from desktop_app.jobs.job import Job, ProcessJob
from desktop_app.jobs.tasks import Segment, score_segments
from desktop_app.pages.page import Page
from desktop_app.pages.recordings.recording import Recording, load_recording
from desktop_app.pages.recordings.segment_list import SegmentList
from desktop_app.pages.recordings.timeline import Timeline
from desktop_app.pages.recordings.transport import Transport
from desktop_app.state.workspace import Workspace
from desktop_app.widgets.controls import Button
from desktop_app.widgets.empty_state import EmptyState
from desktop_app.widgets.job_bar import JobBar
from desktop_app.widgets.layout import Card, column, panel, row
from desktop_app.widgets.legend import SCORE_KEY, legend
from desktop_app.widgets.model_panel import ModelPanel
from desktop_app.wording import clock
from engine.audio.decoding import AUDIO_SUFFIXES


class RecordingsPage(Page):
    title = "Recordings"
    icon = "waveform"
    purpose = "Look at a recording, play it, and score its speech"
    suffixes = tuple(sorted(AUDIO_SUFFIXES))

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.recording: Recording | None = None
        self.loading, self.scoring = Job(self), ProcessJob(self)
        self._scores_wanted = False
        self.timeline = Timeline()
        self.transport = Transport(self.timeline, self._mark_baseline)
        self.segment_list = SegmentList()
        self.model_panel = ModelPanel(workspace)
        plots = Card(
            column(legend(*SCORE_KEY), self.timeline, grow=self.timeline, gap=0), margin=10
        )
        body = row(plots, self.segment_list, grow=plots)
        self._stage = QStackedWidget()
        self._stage.addWidget(
            EmptyState(
                "tray-arrow-down",
                "Drop a recording here",
                "Voxlens reads WAV, FLAC, AIFF, Ogg, Opus and MP3, and never changes the file. "
                "To make a new recording, go to Live.",
                Button("Open a recording…", self.choose_file, role="primary"),
            )
        )
        self._stage.addWidget(panel(column(self.transport, body, self.model_panel, grow=body)))
        self.arrange(
            [Button("Open…", self.choose_file, "folder-open-outline")],
            self._stage,
            JobBar(self.loading),
            JobBar(self.scoring),
            grow=self._stage,
        )

        # Only here: elsewhere, Space presses the button that has the focus.
        for widget in (self.timeline, self.segment_list.table):
            space = QShortcut(Qt.Key.Key_Space, widget, self.transport.toggle_playing)
            space.setContext(Qt.ShortcutContext.WidgetShortcut)
        self.segment_list.chosen.connect(self._select_segments)
        self.loading.succeeded.connect(self._show_recording)
        self.loading.failed.connect(self.banner.show_error)
        self.transport.player.job.failed.connect(self.banner.show_error)
        self.timeline.picture_job.failed.connect(self.banner.show_error)
        self.scoring.succeeded.connect(self._show_segments)
        self.scoring.failed.connect(self._show_scoring_error)
        self.scoring.cancelled.connect(self._offer_to_score)
        workspace.models.replaced.connect(self._rescore)
        workspace.models.changed.connect(self._score_when_ready)

    def open(self, path: Path) -> None:
        self.banner.hide()
        self.loading.start(f"Opening {path.name}", partial(load_recording, path))

    def hideEvent(self, event: QHideEvent) -> None:
        self.transport.player.stop()

    @property
    def _baseline(self) -> tuple[float, float] | None:
        return self.workspace.baselines.get(self.recording.path) if self.recording else None

    def _show_recording(self, recording: Recording) -> None:
        self.recording = recording
        facts = (recording.path.name, clock(recording.seconds), f"{recording.rate / 1000:g} kHz")
        self.subtitle.setText("  ·  ".join(facts))
        self._stage.setCurrentIndex(1)
        self.transport.use(recording)
        self.timeline.show_recording(recording)
        self.timeline.setFocus()
        self.workspace.models.prepare()
        self._rescore()

    def _select_segments(self, start: float, end: float) -> None:
        self.timeline.select(start, end)
        self.timeline.reveal(start)

    def _mark_baseline(self) -> None:
        if self.recording:
            self.workspace.baselines[self.recording.path] = self.timeline.selection
            self.timeline.select(self.timeline.selection[1], self.timeline.selection[1])
            self._rescore()

    def _rescore(self) -> None:
        if self.recording is None:
            return
        self.scoring.cancel()
        self.banner.hide()
        self.timeline.scores.show_baseline(self._baseline)
        self._list([], "There are none until the model is ready.")
        self._scores_wanted = True
        self._score_when_ready()

    def _score_when_ready(self) -> None:
        models = self.workspace.models
        if self._scores_wanted and models.ready and self.recording:
            self._scores_wanted = False
            self._list([], "Looking for speech…")
            task = partial(score_segments, self.recording.path, self._baseline, models.path)
            self.scoring.start("Finding speech", task)

    def _show_segments(self, segments: list[Segment]) -> None:
        if not segments:
            advice = "No speech was found in this recording."
        elif self._baseline and all(math.isnan(segment.score) for segment in segments):
            advice = f"Nothing could be scored. {segments[-1].reason}"
        elif self._baseline:
            start, end = self._baseline
            advice = f"Compared with the calm baseline, {clock(start, 1)} to {clock(end, 1)}."
        else:
            advice = "Drag across some calm speech, then press Use as calm baseline."
        self._list(segments, advice)

    def _show_scoring_error(self, error: Exception) -> None:
        self._list([], "There are no scores. The message above says why.")
        self.banner.show_error(error, {"Try again": self._rescore})

    def _offer_to_score(self) -> None:
        self._list([], "There are no scores.")
        self.banner.tell("info", "Scoring was cancelled.", {"Score again": self._rescore})

    def _list(self, segments: list[Segment], advice: str) -> None:
        self.timeline.show_segments(segments)
        self.segment_list.show_segments(segments, advice)
