"""The open study in place of a table, for as long as it is open and may be looked at."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Signal

from desktop_app.jobs import study_tasks
from desktop_app.jobs.steps import Steps
from desktop_app.state.open_study import OpenStudy
from desktop_app.widgets.controls import Button
from engine.phrases import counted

if TYPE_CHECKING:
    from engine.reports.results import Results
    from engine.study.store.study import Study
    from engine.workflows.describe import TableSummary

    Described = tuple[Path, TableSummary, list[str]]

ALL_SPEECH = "All speech is analysed. If an interviewer speaks, remove them on Cohort first."


class StudyLink(QObject):
    described = Signal(object)
    """As for a table, and only when the choices on offer have changed."""
    noted = Signal(str)
    lost = Signal()
    """What is on show came from a study that has gone, or that may not be seen now."""

    def __init__(self, open_study: OpenStudy, steps: Steps, tell: Callable[[str], None]) -> None:
        super().__init__(steps)
        self._open_study, self._steps, self._tell = open_study, steps, tell
        self.study: Study | None = None
        self._described: Described | None = None
        self._stale = self._left = False
        self.button = Button("Use the study", self.take, "table-account")
        self.button.hide()
        open_study.withdrawing.connect(self._lose)
        for signal in (open_study.replaced, open_study.rater_changed):
            signal.connect(self._follow)
        for signal in (
            open_study.replaced,
            open_study.cohort_changed,
            open_study.tiers_changed,
            open_study.layer_changed,
        ):
            signal.connect(self._go_stale)

    def take(self) -> None:
        study = self._available
        if study and not (study is self.study and self._steps.job.running):
            self.study, self._stale = study, False
            task = study_tasks.on_study(study, study_tasks.summarise)
            self._steps.start(f"Reading {study.name}", task, self._show)

    def catch_up(self) -> None:
        """A page that has nothing else to show starts on the open study."""
        study, idle = self._available, not (self._left or self.study or self._steps.job.running)
        if (self.study and self._stale) or (idle and study and study.recordings.any()):
            self.take()

    def leave(self) -> None:
        self.study = self._described = None
        self._left = True
        self.noted.emit("")

    def keep(self, results: Results) -> None:
        if self.study and self.study.writable:
            task = study_tasks.on_study(self.study, study_tasks.keep, results)
            self._steps.start("Keeping the results in the study", task, self._kept)
        elif self.study:
            self._tell("The study is read-only, so these results are not kept in it.")

    @property
    def _available(self) -> Study | None:
        return None if self._open_study.rater else self._open_study.study

    def _show(self, outcome: tuple[Described, study_tasks.Survey]) -> None:
        described, survey = outcome
        if described != self._described:
            self._described = described
            self.described.emit(described)
        unmarked = len(survey.unmarked)
        counts = {
            "Only the participant’s turns are analysed in": len(survey.voices) - unmarked,
            "Left out until you check the voices on Cohort:": unmarked,
        }
        notes = [f"{words} {counted(n, 'recording')}." for words, n in counts.items() if n]
        self.noted.emit(" ".join(notes) or ALL_SPEECH)

    def _kept(self, _: None) -> None:
        self._open_study.outputs_changed.emit()

    def _go_stale(self) -> None:
        self._stale = True

    def _follow(self) -> None:
        self.button.setVisible(self._available is not None)
        if self.study and self.study is not self._available:
            self._lose()

    def _lose(self) -> None:
        self.leave()
        self._left = False
        self.lost.emit()
