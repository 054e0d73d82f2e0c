"""What the assistant is told in the page's banner, wherever in the window they may be."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QApplication, QLineEdit

from desktop_app.capture.session import LiveSession
from desktop_app.capture.source import Source
from desktop_app.pages.page import Page
from desktop_app.pages.protocol.filing import Filing
from desktop_app.wording import clock
from engine.phrases import counted

if TYPE_CHECKING:
    from desktop_app.pages.protocol.sitting import Sitting
    from engine.protocols.step import Step
    from engine.study.store.attempts import Attempt

MATCH = "Put it back as it was and retake this step, or else retake the baseline."


class Alerts(QObject):
    def __init__(self, page: Page, source: Source, filing: Filing) -> None:
        super().__init__(page)
        self._page, self._banner, self._source, self._filing = page, page.banner, source, filing
        self._sitting: Sitting | None = None
        self._session: LiveSession | None = None
        self._cut_short: tuple[Exception | None, str] = None, ""
        """What ended the last take early, and the words on what is kept."""
        self._device_message = ""
        self._take_message, self._retake_awaits = "", False
        self._recovered = 0
        filing.filed.connect(self._tell_of_take)
        filing.failed.connect(self._tell_of_filing)
        source.failed.connect(self._tell_of_device)
        source.search.running_changed.connect(self._clear_device_error)

    def follow(self, sitting: Sitting | None) -> None:
        self._sitting, self._session, self._recovered = sitting, None, 0
        if not self._shows_error:
            self._banner.hide()
        if sitting:
            sitting.started.connect(self._banner.hide)
            sitting.began_take.connect(self._watch)
            sitting.ended_take.connect(self._tell_of_end)
            sitting.failed.connect(self._interrupt)
            sitting.moved.connect(self._follow_phase)

    def _follow_phase(self) -> None:
        """The summary says all of a take itself. Elsewhere, Enter is to lead to the retake."""
        from desktop_app.pages.protocol.sitting import Phase

        if not (
            self._sitting and self._take_message and self._banner.message == self._take_message
        ):
            return
        if self._sitting.phase is Phase.SUMMARY:
            self._banner.hide()
        elif self._sitting.phase is Phase.READY and self._retake_awaits:
            self._retake_awaits, typing = False, QApplication.focusWidget()
            if self._page.isVisible() and not (isinstance(typing, QLineEdit) and typing.text()):
                self._banner.take_keys()

    def _watch(self, session: LiveSession) -> None:
        self._session = session
        session.troubled.connect(self._tell_of_scoring)

    def _tell_of_scoring(self, error: Exception) -> None:
        if self._session and self._session.recording:
            self._banner.show_error(error, sequel="The recording goes on.")

    def _tell_of_end(self, problem: Exception | None) -> None:
        if problem and self._session:
            kept = f"The take so far ({clock(self._session.take.seconds)}) is kept."
            self._cut_short = problem, kept
            self._interrupt(problem, kept)

    def _tell_of_device(self, error: Exception) -> None:
        if self._session and self._session.recording:
            self._session.abandon(error)
        cause, kept = self._cut_short
        self._banner.show_error(error, {"Look again": self._source.look}, kept * (error is cause))
        self._device_message = self._banner.message

    def _clear_device_error(self) -> None:
        if self._banner.message == self._device_message:
            self._banner.hide()

    def _tell_of_filing(self, error: Exception) -> None:
        sequel = "The take is safe in the study’s folder, and waits to be filed."
        self._banner.show_error(error, {"Try again": self._filing.catch_up}, sequel)

    def _interrupt(self, error: Exception, sequel: str = "") -> None:
        self._banner.show_error(error, sequel=sequel)
        # They may be on another page, and must not think that the step goes on.
        self._page.workspace.attention_requested.emit(self._page.title)
        QApplication.alert(self._page.window())

    @property
    def _shows_error(self) -> bool:
        """It is the cause of what follows, and has the remedy. The running order says the rest."""
        return bool(self._banner.message) and self._banner.property("tone") == "error"

    def _tell_of_take(self, attempt: Attempt, left_over: bool) -> None:
        study, sitting = self._page.workspace.open_study.study, self._sitting
        if not (study and (run := study.runs.find(attempt.run))):
            return
        faults = " ".join(attempt.facts.problems + attempt.facts.cautions)
        if left_over:
            self._recovered += 1
            takes = counted(self._recovered, "take")
            words = f"Recovered {takes} of an interrupted visit. It can be continued: "
            self._banner.tell("warning", f"{words}{run.participant}, {attempt.step}.")
            self._page.workspace.attention_requested.emit(self._page.title)
        elif not (sitting and sitting.visit.run.token == run.token):
            if not attempt.usable:
                heading = f"Not usable: {run.participant}, {attempt.step}"
                self._banner.tell("warning", faults, heading=heading)
        elif not self._shows_error:
            self._tell_of_step(sitting, attempt, faults)

    def _tell_of_step(self, sitting: Sitting, attempt: Attempt, faults: str) -> None:
        from engine.study.visit_baselines import mismatch

        step, progress = sitting.visit.protocol.step(attempt.step), sitting.progress
        is_check = step.kind == "microphone_check"
        again = {"Retake it": partial(self._retake, step)}
        why = mismatch(attempt, progress.study.attempts.of(attempt.run))
        if why and attempt.usable and not is_check:
            calm = sitting.visit.protocol.step(progress.summary.baselines[0].step)
            again["Retake the baseline"] = partial(self._retake, calm)
            faults = f"{why} {MATCH} {faults}".strip()
        if faults:
            verdict = "Look into this now" if attempt.usable else "Not usable"
            self._banner.tell("warning", faults, again, f"{verdict}: {step.name}")
            self._take_message, self._retake_awaits = faults, not attempt.usable
            self._follow_phase()
        elif is_check:
            self._banner.tell("good", "The microphone and the room are good.")

    def _retake(self, step: Step) -> None:
        if self._sitting and self._sitting.busy:
            self._banner.tell("info", f"Let this step end, then choose {step.name} to retake it.")
        elif self._sitting:
            self._banner.hide()
            self._sitting.go_to(step)
