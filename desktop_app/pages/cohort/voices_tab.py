"""Whose speech is kept in each interview, to be checked by eye and ear, the least sure first."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QHideEvent, QKeySequence, QShortcut
from PySide6.QtWidgets import QWidget

from desktop_app.devices.player import Player
from desktop_app.jobs import study_tasks
from desktop_app.jobs.job import Job
from desktop_app.pages.cohort.table_tab import tab_layout
from desktop_app.pages.cohort.voice_strip import VoiceStrip
from desktop_app.pages.cohort.work import StudyWork
from desktop_app.widgets.controls import Button, ElidedLabel, Label
from desktop_app.widgets.layout import STRETCH, row
from desktop_app.widgets.text_table import LazyRows, TextTable
from desktop_app.wording import clock
from engine.annotations.tiers import TURNS
from engine.audio.samples import Audio
from engine.study import voice_checks
from engine.study.store.annotations import Layer
from engine.study.store.recordings import StudyRecording
from engine.study.voice_checks import Standing
from engine.study.voices import Voices

HEADINGS = (
    "Participant",
    "Recording",
    "Turns",
    "Kept",
    "Removed",
    "Thick is kept, thin is removed",
)
WIDTHS = (100, 280, 176, 70, 84)
HINT = "The least sure come first. Enter opens the turns in the editor, and Ctrl+Z undoes."


class VoicesTab(QWidget):
    def __init__(self, work: StudyWork) -> None:
        super().__init__()
        self._work, self._open_study = work, work.open_study
        self.shown: list[StudyRecording] = []
        self.table = TextTable("Voices")
        self._strips = VoiceStrip(self.table)
        self.table.setItemDelegateForColumn(len(HEADINGS) - 1, self._strips)
        self.player, self._reading = Player(self), Job(self)
        self.count = Label(role="muted")
        hearing = [
            self._button("Hear what is kept", "Space", "play", partial(self._hear, True)),
            self._button("Hear the rest", "Shift+Space", "play", partial(self._hear, False)),
        ]
        self._changing = [
            self._button("Swap voices", "X", "swap-horizontal", self._swap),
            self._button("Keep all", "K", "account", self._keep_all),
            self._button("Confirm", "A", "check", self._confirm),
        ]
        hint = ElidedLabel(HINT, "muted")
        tools = row(*hearing, STRETCH, *self._changing, gap=8)
        foot = row(hint, self.count, grow=hint)
        self.setLayout(tab_layout(tools, self.table, foot, grow=self.table))
        self.table.activated.connect(self._show_in_editor)
        self.table.selectionModel().currentRowChanged.connect(self._fall_silent)
        self._reading.succeeded.connect(self._play)
        for job in (self._reading, self.player.job):
            job.failed.connect(work.show_error)

    def show_study(self) -> None:
        """Rows keep their places, so that a check goes on where it was."""
        sketches = self._work.survey.voices
        by_id = {each.id: each for each in self._work.snapshot.recordings if each.id in sketches}
        same = set(by_id) == {each.id for each in self.shown}
        if same:
            self.shown = [by_id[each.id] for each in self.shown]
            self.table.viewport().update()
        else:
            ranks = {n: (list(Standing).index(s.standing), -s.doubt) for n, s in sketches.items()}
            self.shown = sorted(by_id.values(), key=lambda each: ranks[each.id])
        self._sketches = [sketches[each.id] for each in self.shown]
        self._strips.strips = [each.strip for each in self._sketches]
        if not same:
            self.table.show_rows(HEADINGS, LazyRows(len(self.shown), self._row), WIDTHS)
            self.table.selectRow(0)
        done = sum(each.standing is Standing.CHECKED for each in self._sketches)
        self.count.setText(f"{done:,} of {len(self.shown):,} confirmed")

    def start_over(self) -> None:
        self.shown = []
        self.table.show_rows(HEADINGS, [], WIDTHS)
        self.show_study()

    def set_editable(self, editable: bool) -> None:
        for button in self._changing:
            button.setEnabled(editable)

    def hideEvent(self, event: QHideEvent) -> None:
        self._fall_silent()

    def _button(self, text: str, keys: str, icon: str, action: Callable[[], None]) -> Button:
        button = Button(f"{text} ({keys})", action, icon)
        shortcut = QShortcut(QKeySequence(keys), self.table, button.click)
        shortcut.setContext(Qt.ShortcutContext.WidgetShortcut)
        return button

    def _row(self, place: int) -> tuple[str, ...]:
        recording, sketch = self.shown[place], self._sketches[place]
        kept, removed = clock(sketch.kept_s), clock(sketch.removed_s)
        whole = f"{kept} kept and {removed} removed, of {clock(recording.duration)}"
        return recording.participant, recording.name, sketch.standing.value, kept, removed, whole

    @property
    def _current(self) -> StudyRecording:
        return self.shown[max(0, self.table.currentIndex().row())]

    @property
    def _selected(self) -> list[int]:
        return [each.row() for each in self.table.selectionModel().selectedRows()]

    def _hear(self, kept: bool) -> None:
        sounding = self._reading.running or self.player.job.running
        self._fall_silent()
        if (study := self._open_study.study) and not (sounding and kept == self._hearing_kept):
            self._hearing_kept: bool = kept
            task = study_tasks.on_study(study, study_tasks.hear_turns, self._current.id, kept)
            self._reading.start("Reading", task)

    def _play(self, audio: Audio | None) -> None:
        if audio:
            self.player.play(audio.samples, audio.rate, 0, len(audio.samples) / audio.rate)

    def _fall_silent(self) -> None:
        self._reading.cancel()
        self.player.stop()

    def _swap(self) -> None:
        self._change("swap of voices", voice_checks.swapped)

    def _keep_all(self) -> None:
        self._change("keeping of all turns", voice_checks.all_kept)

    def _confirm(self) -> None:
        if places := self._selected:
            self._change("confirmation", voice_checks.confirmed)
            self.table.selectRow(min(max(places) + 1, len(self.shown) - 1))

    def _change(self, text: str, change: Callable[[Voices], Voices]) -> None:
        study = self._open_study.study
        assert study
        self._fall_silent()
        numbers = [self.shown[place].id for place in self._selected]
        before = {number: voice_checks.voices_in(study, number) for number in numbers}
        after = {number: change(voices) for number, voices in before.items()}

        def save(state: dict[int, Voices]) -> None:
            with study.database.writing():
                for number, voices in state.items():
                    voice_checks.save_voices(study, number, voices)
            for number in state:
                self._open_study.layer_changed.emit(Layer(number, TURNS))
            self._open_study.cohort_changed.emit()

        self._open_study.change(text, partial(save, after), partial(save, before))

    def _show_in_editor(self) -> None:
        self._open_study.show_requested.emit(self._current.id, None)
