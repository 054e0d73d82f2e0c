"""What in the study needs someone's attention, each with the way to deal with it."""

from collections.abc import Callable

from desktop_app.pages.cohort.work import StudyWork
from desktop_app.widgets.banner import Banner
from engine.phrases import counted

BLIND = "To export or evaluate, choose “Final tiers” under “Labelling as” in Recordings."

Action = Callable[[], object]


class Notices(Banner):
    def __init__(
        self, work: StudyWork, find_audio: Action, settle: Action, check_voices: Action
    ) -> None:
        super().__init__(dismissible=False)
        self._work, self._actions = work, (find_audio, settle, check_voices, work.check_quality)

    def show_study(self) -> None:
        work, recordings = self._work, self._work.snapshot.recordings
        missing = work.survey.missing
        unmarked = len(work.survey.unmarked)
        unchecked = sum(each.id not in missing for each in recordings if not each.quality)
        matters = (
            (len(missing), "recording", "with missing audio", "Find the audio…"),
            (len(work.conflicts), "conflict", "to settle", "Settle"),
            (
                unmarked,
                "recording",
                "left out until you say who is the participant",
                "Check the voices",
            ),
            (unchecked * (not work.checking.running), "recording", "not checked", "Check quality"),
        )
        sentences = [BLIND] if work.open_study.rater else []
        remedies: dict[str, Action] = {}
        for (count, noun, words, remedy), action in zip(matters, self._actions, strict=True):
            if count:
                sentences.append(f"{counted(count, noun)} {words}.")
                remedies |= {remedy: action} if work.may_change else {}
        message = " ".join(sentences)
        if not message or work.job.running:
            self.hide()
        elif message != self.message:
            self.tell("warning" if missing or work.conflicts else "info", message, remedies)
