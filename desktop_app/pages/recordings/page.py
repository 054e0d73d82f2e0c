"""The Recordings page: which recording is open. The editor does the rest."""

from __future__ import annotations

from dataclasses import replace
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QStackedWidget

from desktop_app.jobs.job import Job
from desktop_app.jobs.steps import Steps
from desktop_app.jobs.threads import start_thread
from desktop_app.pages.page import Page
from desktop_app.pages.recordings import recording as recordings
from desktop_app.pages.recordings.channel_choice import ChannelChoice
from desktop_app.pages.recordings.rater_choice import RaterChoice
from desktop_app.pages.recordings.recording import Recording
from desktop_app.pages.recordings.stepper import Stepper
from desktop_app.state.workspace import Workspace
from desktop_app.widgets.controls import Button
from desktop_app.widgets.empty_state import EmptyState
from desktop_app.widgets.job_bar import JobBar
from desktop_app.widgets.layout import Part
from desktop_app.wording import clock
from engine.errors import VoxlensError
from engine.study.channel_column import channel_of
from engine.suffixes import AUDIO_SUFFIXES

if TYPE_CHECKING:
    from desktop_app.pages.recordings.editor import Editor
    from desktop_app.state.open_study import Place, Sites


class RecordingsPage(Page):
    title = "Recordings"
    icon = "waveform"
    purpose = "Listen to a recording, annotate it, and score its speech"
    suffixes = AUDIO_SUFFIXES

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._open_study = open_study = workspace.open_study
        self._study = open_study.study
        self.recording: Recording | None = None
        self.loading, self.adding = Steps(Job(self)), Steps(Job(self))
        self.stepper = Stepper(self.show_recording)
        self.rater_choice = RaterChoice(open_study)
        self.channel_choice = ChannelChoice(self._choose_channel)
        self._stage = QStackedWidget()
        self._stage.addWidget(
            EmptyState(
                "tray-arrow-down",
                "Drop a recording here",
                "Voxlens reads WAV, FLAC, MP3, phone recordings, the sound of a video and more, "
                "and never changes the file. To annotate, open a study. To record, go to Live.",
                Button("Open a recording…", self.choose_file, role="primary"),
                Button("Open a study…", open_study.opening_requested.emit),
            )
        )
        opening = Button("Open…", self.choose_file, "folder-open-outline")
        actions: list[Part] = [self.stepper, self.channel_choice, self.rater_choice, opening]
        self.arrange(actions, self._stage, JobBar(self.adding.job), grow=self._stage)
        for job in (self.loading.job, self.adding.job, self.stepper.listing):
            job.failed.connect(self.banner.show_error)
        editor = "desktop_app.pages.recordings.editor"
        self.loading.job.prepare_views(editor, build=lambda: self.editor)
        self.stepper.listed.connect(self._show_first)
        open_study.show_requested.connect(self.show_recording)
        open_study.revisited.connect(self._show_change)
        open_study.replaced.connect(self._follow_study)
        open_study.cohort_changed.connect(self._follow_cohort)
        open_study.withdrawing.connect(self._close_study_recording)
        open_study.rater_changed.connect(self.banner.hide)
        self.rater_choice.refresh()
        self._describe()

    @cached_property
    def editor(self) -> Editor:
        """Built with the first recording, to keep start-up quick."""
        from desktop_app.pages.recordings.editor import Editor

        editor = Editor(self.workspace, self.banner)
        editor.place_requested.connect(self.show_recording)
        editor.standing.add_requested.connect(self._add_to_study)
        self._stage.addWidget(editor)
        return editor

    def open(self, path: Path) -> None:
        """An annotation file goes into the study's recording that is on show."""
        from engine.exchange.files import READ_SUFFIXES

        self.banner.hide()
        if path.suffix.lower() not in READ_SUFFIXES:
            self.loading.start("Opening", partial(recordings.load_file, path), self._show_file)
        elif self._number is None:
            advice = "To import annotations, first open their recording in a study."
            self.banner.tell("info", f"{path.name} holds annotations. {advice}")
        else:
            self.editor.exchange.import_file(path)

    def show_recording(self, number: int, place: Place | None = None, play: bool = False) -> None:
        """One of the open study's, by its id."""
        if number == self._number:
            self.loading.job.cancel()
            self._go_to(place, play)
        elif study := self._open_study.study:
            if self.recording:
                self.editor.leave()
            self.banner.hide()
            then = partial(self._show_place, place, play)
            self.loading.start("Opening", partial(recordings.load_from_study, study, number), then)

    def showEvent(self, event: QShowEvent) -> None:
        self._list_recordings()
        if self.recording and self.recording.problem and not self.loading.job.running:
            self._reload()

    def hideEvent(self, event: QHideEvent) -> None:
        if self.recording:
            self.editor.transport.player.stop()
            self._let_go()

    def take_keys(self) -> None:
        if self.recording:
            self.editor.timeline.setFocus()
        else:
            super().take_keys()

    def shut_down(self) -> None:
        if self.recording:
            self.editor.label_bar.finish_typing()
        self._show(None)

    @property
    def _number(self) -> int | None:
        return self.recording.entry.id if self.recording and self.recording.entry else None

    def _let_go(self) -> None:
        """Windows cannot delete an open file, as withdrawing a participant must."""
        if self.recording and self.recording.readers:
            start_thread("closing", self.recording.readers.close)

    def _show(self, recording: Recording | None) -> None:
        if recording or self.recording:
            self.editor.show_recording(recording)
            self._let_go()
        self.recording = recording
        self._stage.setCurrentIndex(int(recording is not None))
        self._describe()
        if recording and recording.problem:
            self.banner.tell(
                "warning",
                f"The audio of {recording.name} cannot be read. {recording.problem} Its tiers can "
                "still be edited. The Cohort page can find missing audio again.",
                {"Try again": self._reload},
            )
        elif recording and recording.readers and (notice := recording.readers.drawing.notice):
            self.banner.tell("warning", f"{recording.name}: {notice}")

    def _show_file(self, recording: Recording) -> None:
        self._show(recording)
        self.editor.timeline.setFocus()

    def _show_place(self, place: Place | None, play: bool, recording: Recording) -> None:
        # Someone stepping through search results keeps the keys there.
        searching = self.recording and self.editor.labels.isAncestorOf(self.focusWidget() or self)
        self._show(recording)
        if not searching:
            self.editor.timeline.setFocus()
        self._go_to(place, play)

    def _go_to(self, place: Place | None, play: bool) -> None:
        if place:
            self.editor.sheet.go_to(*place)
        if play:
            self.editor.transport.play_place()

    def _show_change(self, sites: Sites) -> None:
        """An undo must not go unseen, in another recording or beyond the view."""
        if not self.isVisible():
            return
        if self._number is None or self._number not in sites:
            self.show_recording(*next(iter(sites.items())))
        else:
            self.loading.job.cancel()
            if place := sites[self._number]:
                self.editor.sheet.glance_at(place[1])
        if self.recording:
            self.editor.review.go_back(sites)

    def _reload(self) -> None:
        number = self._number
        self._show(None)
        if number is not None:
            self.show_recording(number)

    def _choose_channel(self, channel: int | None) -> None:
        """A study keeps the choice, and every analysis of it then hears that channel alone."""
        study, number = self._open_study.study, self._number
        if study and number is not None:
            self.editor.leave()
            task = partial(recordings.keep_channel, study, number, channel)
            self.adding.start("Saving", task, lambda _: self._open_study.cohort_changed.emit())
        elif self.recording:
            opening = partial(recordings.load_file, self.recording.path, channel=channel)
            self.loading.start("Opening", opening, self._show)

    def _add_to_study(self) -> None:
        if (loose := self.recording) and (study := self._open_study.study):
            task = partial(recordings.add_to_study, study, loose)
            self.adding.start(f"Copying {loose.name}", task, partial(self._added, loose))

    def _added(self, loose: Recording, added: Recording) -> None:
        if baseline := self.workspace.baselines.get(loose.path):
            self.workspace.baselines[added.path] = baseline
        self._show_file(added)
        self._open_study.cohort_changed.emit()
        assert added.entry
        self.banner.tell(
            "good",
            f"Added as participant “{added.entry.participant}”. "
            "The Cohort page can give it to another.",
        )

    def _follow_study(self) -> None:
        previous, self._study = self._study, self._open_study.study
        if previous is self._study:
            self._follow_cohort()
            return
        self._close_study_recording()
        self._list_recordings()

    def _close_study_recording(self) -> None:
        """A loose file stays, so that it can be added to a study that has just been made."""
        self.adding.job.cancel()
        self.stepper.forget()
        self.banner.hide()
        if self._number is not None or not self.recording:
            self.loading.job.cancel()
            self._show(None)
        else:
            self.editor.sheet.use(None)
            self._describe()

    def _follow_cohort(self) -> None:
        if self.recording and self._number is not None and (study := self._open_study.study):
            try:
                entry = study.recordings.get(self._number)
            except VoxlensError:
                self._show(None)
            else:
                self.recording = replace(self.recording, entry=entry)
                self.editor.sheet.use(entry)
                shown = self.recording.path, self.recording.channel
                if (study.recordings.path(entry), channel_of(entry)) != shown:
                    self._reload()
        self._list_recordings()

    def _list_recordings(self) -> None:
        self.stepper.read(self._open_study.study if self.isVisible() else None)

    def _show_first(self) -> None:
        self._describe()
        idle = not (self.recording or self.loading.job.running or self.banner.message)
        if idle and self.stepper.order:
            self.show_recording(self.stepper.order[0])

    def _describe(self) -> None:
        self.stepper.point_at(self._number)
        recording, study = self.recording, self._open_study.study
        self.channel_choice.show_for(
            recording, self._number is None or bool(study and study.writable)
        )
        if recording is None:
            self.subtitle.setText(self.purpose)
            return
        facts = [recording.name, clock(recording.seconds), f"{recording.rate / 1000:g} kHz"]
        if recording.entry:
            facts.insert(1, f"participant {recording.entry.participant}")
        self.subtitle.setText("  ·  ".join(filter(None, [*facts, self.stepper.position])))
