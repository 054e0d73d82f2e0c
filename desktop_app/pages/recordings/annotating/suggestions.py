"""Asking the machine for tiers, one recording after another, and saving each as it comes."""

from collections.abc import Callable
from functools import partial
from typing import Any

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QSpinBox, QWidget

from desktop_app.jobs.job import ProcessJob
from desktop_app.pages.recordings.annotating.sheet import Sheet
from desktop_app.pages.recordings.annotating.suggestion_tasks import find_tier
from desktop_app.pages.recordings.annotating.tier_commands import scope_choice
from desktop_app.pages.recordings.annotating.tier_dialog import with_labels
from desktop_app.widgets.banner import Banner
from desktop_app.widgets.controls import text_field
from desktop_app.widgets.fields import Fields
from desktop_app.widgets.question import Question
from engine.annotations.tiers import SPEECH, TRANSCRIPT, TURNS, Tier
from engine.audio.decoding import UnreadableAudioError
from engine.phrases import counted, listed
from engine.study.channel_column import channel_of
from engine.study.store.annotations import Layer
from engine.study.store.recordings import StudyRecording
from engine.study.store.tiers import TierSpec

PROMISE = "Earlier suggestions are renewed. What a person has made, changed or accepted stays."
NEXT_STEPS = {
    TURNS: "Choose one of the participant’s turns and press P, so that only they are analysed. "
    "“Remove interviewer…” on the Cohort page does that for a whole study."
}


class Suggestions(QObject):
    def __init__(self, sheet: Sheet, banner: Banner, parent: QWidget) -> None:
        super().__init__(parent)
        self._sheet, self._open_study = sheet, sheet.open_study
        self._banner, self._parent = banner, parent
        self.job = ProcessJob(self)
        self.job.succeeded.connect(self._take)
        self.job.failed.connect(self._fail)
        self.job.cancelled.connect(self._report_cancel)
        self._open_study.replaced.connect(self.job.cancel)
        self._open_study.rater_changed.connect(self.job.cancel)

    @property
    def allowed(self) -> bool:
        sheet = self._sheet
        return bool(sheet.entry and sheet.sight.study.writable and not sheet.sight.rater)

    def ask_speech(self) -> None:
        self._ask("Find speech", SPEECH, dict)

    def ask_turns(self) -> None:
        speakers = QSpinBox(minimum=0, maximum=20, value=2)
        speakers.setSpecialValueText("Estimate")
        speakers.setAccessibleName("Speakers")
        self._ask(
            "Find speaker turns",
            TURNS,
            lambda: {"speakers": speakers.value() or None},
            speakers,
            advice="Give 0 speakers to have their number estimated. ",
        )

    def ask_transcript(self) -> None:
        language = text_field("Language", placeholder="Detect, or name one such as German")
        self._ask(
            "Transcribe",
            TRANSCRIPT,
            lambda: {"language": language.text().strip() or None},
            language,
            advice="Whisper runs on this computer, and is downloaded the first time. ",
        )

    def save(self, recording: int, tier: Tier, text: str) -> int | None:
        """How many suggestions the tier now has there, or None if they could not be saved."""
        study, layer = self._sheet.sight.study, Layer(recording, tier.name)
        if not self._open_study.attempt(partial(self._provide, tier)):
            return None
        edit = study.annotations.suggestion(layer, tier.segments)
        if (edit.added or edit.removed) and not self._open_study.edit(text, edit):
            return None
        track = self._sheet.find(tier.name)
        # With a segment chosen, someone is at work, and their next key must not land in this tier.
        if track and track.layer.recording == recording and not self._sheet.segment:
            self._sheet.go_to_track(track)
        return sum(each.machine for each in study.annotations.segments(layer))

    def _provide(self, tier: Tier) -> None:
        """With a number key for each speaker, so that a wrong turn takes one key to correct."""
        tiers = self._sheet.sight.study.tiers
        known = tiers.find(tier.name)
        spec = tiers.add(TierSpec(tier.name, tier.kind))
        if tier.name != TRANSCRIPT:
            spec = with_labels(spec, sorted({each.label for each in tier.segments}))
        if spec != known:
            tiers.change(spec.name, spec)
            self._open_study.tiers_changed.emit()

    def _ask(
        self,
        verb: str,
        name: str,
        options: Callable[[], dict[str, Any]],
        *fields: QWidget,
        advice: str = "",
    ) -> None:
        scope = scope_choice()
        Question(self._parent, verb, advice + PROMISE, Fields(*fields, scope)).submit_with(
            verb, lambda: self._start(verb, name, options(), bool(scope.currentIndex()))
        )

    def _start(self, verb: str, name: str, options: dict[str, Any], everywhere: bool) -> None:
        assert self._sheet.entry
        recordings = self._sheet.sight.study.recordings
        self._verb, self._name, self._options = verb, name, options
        self._queue = recordings.all() if everywhere else [self._sheet.entry]
        self._done = self._suggested = 0
        self._skipped: list[StudyRecording] = []
        self._banner.hide()
        self._go_on()

    def _go_on(self) -> None:
        if self._done == len(self._queue):
            self._report()
            return
        entry, total = self._queue[self._done], len(self._queue)
        prefix = f"Recording {self._done + 1:,} of {total:,}: " if total > 1 else ""
        path = self._sheet.sight.study.recordings.path(entry)
        options = self._options | {"channel": channel_of(entry)}
        task = partial(find_tier, self._name, path, options, prefix)
        self.job.start(f"{prefix}Getting ready", task)

    def _take(self, tier: Tier) -> None:
        if (count := self.save(self._queue[self._done].id, tier, self._verb)) is not None:
            self._suggested += count
            self._done += 1
            self._go_on()

    def _fail(self, error: Exception) -> None:
        if isinstance(error, UnreadableAudioError) and len(self._queue) > 1:
            self._skipped.append(self._queue[self._done])
            self._done += 1
            self._go_on()
        else:
            self._banner.show_error(error, sequel=self._kept)

    @property
    def _kept(self) -> str:
        return f"What was found in {counted(self._done, 'recording')} is kept." * bool(self._done)

    def _report_cancel(self) -> None:
        self._banner.tell("info", f"Cancelled. {self._kept}".strip())

    def _report(self) -> None:
        where = f" across {counted(self._done - len(self._skipped), 'recording')}"
        message = f"{counted(self._suggested, 'suggestion')} in “{self._name}”"
        message += f"{where * (len(self._queue) > 1)}. {NEXT_STEPS.get(self._name, '')}"
        if self._skipped:
            message += f" The audio of {listed(e.name for e in self._skipped)} could not be read."
        self._banner.tell("warning" if self._skipped else "good", message.strip())
