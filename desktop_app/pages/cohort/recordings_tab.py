"""The table of recordings, and the way to the worst of them."""

from desktop_app.pages.cohort.cells import Owner
from desktop_app.pages.cohort.fields import recording_fields, severity
from desktop_app.pages.cohort.table_tab import TableTab
from desktop_app.pages.cohort.work import StudyWork
from desktop_app.widgets.controls import Button
from desktop_app.widgets.question import Question
from engine.phrases import counted
from engine.study.store.people import Scope
from engine.study.store.recordings import StudyRecording

WORST = ("Go to the worst", "alert-outline")


class RecordingsTab(TableTab):
    def __init__(self, work: StudyWork) -> None:
        self._work = work
        self._owner = Owner()
        self._ranks: dict[int, int] = {}
        """Of the recordings that the jump has visited, in order."""
        self._worst = Button(WORST[0], self._go_to_worst, WORST[1], keys="F8")
        self._remove = Button("Remove…", self._confirm_removal, "delete-outline", keys="Del")
        super().__init__(Scope.RECORDING, work, [self._remove, self._worst])
        self.table.chosen.connect(self._show_in_editor)
        self.table.content.modelReset.connect(self._start_over)

    def show_study(self) -> None:
        snapshot = self._work.snapshot
        if not snapshot.recordings:
            self._owner = Owner()
        fields = recording_fields(snapshot.columns, self._work.survey, self._owner)
        self.table.show_records(snapshot.recordings, fields)

    def show_state(self) -> None:
        super().show_state()
        table = self.table
        self._remove.setEnabled(table.content.editable and table.selectionModel().hasSelection())
        self._worst.setEnabled(bool(table.content.shown))

    def describe(self) -> str:
        recording = self.table.current
        if not (recording and (quality := recording.quality)):
            return f"Enter opens a recording. {super().describe()}"
        rank = self._ranks.get(recording.id)
        place = f"Worst {rank:,} of {self._flagged:,}  ·  " if rank else ""
        if not quality.speech_s:
            return f"{place}{recording.name}: no speech was found."
        return (
            f"{place}{recording.name}: {quality.speech_s:.1f} s of speech, "
            f"{quality.snr_db:.0f} dB above the noise, {quality.clipped:.1%} of it clipped."
        )

    def _go_to_worst(self) -> None:
        shown = self.table.content.shown
        flagged = {place: bad for place, each in enumerate(shown) if (bad := severity(each))}
        if not flagged:
            self.detail.setText("None of these has been found to have a fault.")
            return
        if all(shown[place].id in self._ranks for place in flagged):
            self._ranks = {}
        left = (place for place in flagged if shown[place].id not in self._ranks)
        place = max(left, key=flagged.__getitem__)
        self._flagged = len(flagged)
        self._ranks[shown[place].id] = len(self._ranks) + 1
        self._worst.become("Next worst", WORST[1])
        self.table.go_to(place, "Quality")
        self.show_state()

    def _start_over(self) -> None:
        self._ranks = {}
        self._worst.become(*WORST)

    def _show_in_editor(self, recording: StudyRecording) -> None:
        self._work.open_study.show_requested.emit(recording.id, None)

    def _confirm_removal(self) -> None:
        chosen = self.table.selected
        what = chosen[0].name if len(chosen) == 1 else counted(len(chosen), "recording")
        words = (
            "The annotations go too, and the study’s copy of the audio. Original files are not "
            "touched. This cannot be undone.\n\nIf someone has left the study, withdraw them on "
            "the Participants tab instead."
        )
        Question(self, f"Remove {what}?", words).ask(
            "Remove", lambda: self._work.remove([each.id for each in chosen]), "danger"
        )
