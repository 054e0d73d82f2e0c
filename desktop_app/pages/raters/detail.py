"""One segment: its sound, each rater's version, and the ways to settle it."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QCheckBox, QStackedWidget

from desktop_app.devices.player import Player
from desktop_app.jobs.job import Job
from desktop_app.pages.raters import tasks
from desktop_app.pages.raters.versions import Versions, view_of
from desktop_app.state.open_study import OpenStudy
from desktop_app.widgets.controls import Button, ElidedLabel, Label
from desktop_app.widgets.layout import STRETCH, column, panel, row
from desktop_app.wording import clock, explain
from engine.annotations.disagreements import Case
from engine.annotations.tiers import SECOND
from engine.audio.samples import Audio
from engine.reports.agreement import Agreement
from engine.study.store.annotations import Layer

SHORTEST_PLAYED_S = 0.6
"""A point or a very short segment is heard with some of what is around it."""
Action = Callable[[], None]


class Detail(QStackedWidget):
    failed = Signal(object)

    def __init__(
        self,
        open_study: OpenStudy,
        take: Callable[[int], None],
        relabel: Action,
        reject: Action,
        edit: Action,
    ) -> None:
        super().__init__()
        self._open = open_study
        self._audio: Audio | None = None
        self._heard = (0.0, 0.0)
        self._begins, self._play_when_read = 0.0, False
        self.player, self._reading = Player(self), Job(self)
        self.heading = ElidedLabel(role="strong")
        self.versions = Versions(take)
        self._play = Button("Play (Space)", self.toggle_playing, "play")
        self._play.setMinimumWidth(124)
        self.autoplay = QCheckBox("Play each as I come to it")
        self.autoplay.setAccessibleName(self.autoplay.text())
        self.other = Button("Label… (L)", relabel, "tag-outline")
        self._nothing = Button("Nothing (0)", reject, "cancel")
        editor = Button("Editor (Enter)", edit, "pencil-outline")
        buttons = row(self._play, STRETCH, self.other, self._nothing, editor, gap=6)
        top = row(self.heading, self.autoplay, grow=self.heading)
        self._case = panel(column(top, self.versions, buttons, grow=self.versions, gap=8))
        self.message = Label(role="muted", wrap=True)
        self.message.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.addWidget(self._case)
        self.addWidget(self.message)

        self._reading.succeeded.connect(self._show_audio)
        self._reading.failed.connect(lambda error: self.versions.show_fault(explain(error)))
        self.player.job.failed.connect(self.failed)
        self.player.job.running_changed.connect(self._show_playing)
        self.player.moved.connect(lambda time: self.versions.show_cursor(self._begins + time))

    def show_nothing(self, message: str) -> None:
        self._let_go()
        self.message.setText(message)
        self.setCurrentWidget(self.message)

    def show_case(self, agreement: Agreement, case: Case, *, play: bool) -> None:
        self._let_go()
        study = self._open.study
        assert study
        recording = agreement.recordings[case.recording]
        start, end = case.unit.start / SECOND, case.unit.end / SECOND
        times = " to ".join(dict.fromkeys(clock(time, 2) for time in (start, end)))
        person = agreement.participants[recording.participant]
        self.heading.setText(f"{person}  ·  {recording.name}  ·  {times}")
        final = study.annotations.segments(Layer(case.recording, agreement.tier.name))
        self.versions.show_case(agreement, case, final)
        self.other.setEnabled(not case.final)
        self._nothing.setEnabled(not case.settled)
        self.setCurrentWidget(self._case)

        first, last = view_of(case, recording.duration)
        spare = max(0, SHORTEST_PLAYED_S - (end - start)) / 2
        self._begins, self._heard = first, (max(0, start - spare - first), end + spare - first)
        self._play_when_read = play and self.autoplay.isChecked()
        last = min(last, recording.duration / SECOND)
        self._reading.start(
            "Reading", partial(tasks.read_stretch, study, case.recording, first, last)
        )

    def toggle_playing(self) -> None:
        if self.player.job.running:
            self.player.stop()
        elif self._audio:
            self.player.play(self._audio.samples, self._audio.rate, *self._heard)
        else:
            self._play_when_read = True

    def _let_go(self) -> None:
        self._audio = None
        self._reading.cancel()
        self.player.stop()

    def _show_audio(self, audio: Audio) -> None:
        self._audio = audio
        self.versions.show_audio(audio)
        if self._play_when_read and self.isVisible():
            self.toggle_playing()

    def _show_playing(self, playing: bool) -> None:
        self._play.become(*(("Stop (Space)", "stop") if playing else ("Play (Space)", "play")))
        self.versions.show_cursor(None)
