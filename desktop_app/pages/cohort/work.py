"""The page's background work on the open study, and what it has to say afterwards."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QObject, QTimer, Signal

from desktop_app.jobs import study_tasks
from desktop_app.jobs.job import Job, ProcessJob
from desktop_app.jobs.refresh import Refresh
from desktop_app.jobs.steps import Steps
from desktop_app.jobs.study_tasks import Survey, on_study
from desktop_app.jobs.threads import start_thread
from desktop_app.pages.cohort.outcomes import Outcome, imported, merged
from desktop_app.pages.cohort.snapshot import Snapshot, read_snapshot
from desktop_app.state.open_study import OpenStudy
from desktop_app.widgets.banner import Banner
from desktop_app.widgets.dialogs import open_outside
from engine.phrases import counted

if TYPE_CHECKING:
    from engine.study.importing.preview import ImportPreview
    from engine.study.store.conflicts import Conflict
    from engine.study.store.outputs import Output
    from engine.study.store.people import Column
    from engine.study.store.study import Study
    from engine.workflows.study.importing import ImportReport

SHOW_QUALITY_EVERY_MS = 8000
STOPPED = "Stopped. What was finished is kept, and doing it again carries on from there."


class StudyWork(QObject):
    changed = Signal()
    """There is a new snapshot, survey or report."""
    cleared = Signal()
    """Nothing of what was on show may stay."""
    report_wanted = Signal()
    voices_found = Signal()
    """The survey now shows what removing the interviewer came to."""

    def __init__(self, open_study: OpenStudy, banner: Banner, parent: QObject) -> None:
        super().__init__(parent)
        self.open_study, self._banner = open_study, banner
        self.snapshot, self.survey = Snapshot(), Survey()
        self.report: list[tuple[str, str]] = []
        """What the last import, merge or export left out or remarked on, and why."""
        self._study: Study | None = None
        self._changing = self._survey_due = self._voices_due = False
        self._exporting: Path | None = None
        self.reading = Refresh(Job(self), "Reading the study")
        self._surveying = Refresh(ProcessJob(self), "Looking for the audio")
        self.job, self.checking = ProcessJob(self), ProcessJob(self)
        self._steps = Steps(self.job)
        self._showing_quality = QTimer(self, interval=SHOW_QUALITY_EVERY_MS)

        for job in self.findChildren(Job):
            job.failed.connect(banner.show_error)
        self.reading.ready.connect(self._show_snapshot)
        self._surveying.ready.connect(self._show_survey)
        self.job.running_changed.connect(open_study.set_busy)
        self.job.failed.connect(self._recover)
        self.job.cancelled.connect(self._stopped)
        self.checking.running_changed.connect(self._follow_check)
        self.checking.succeeded.connect(self.checking.shut_down)  # It holds a speech detector.
        self._showing_quality.timeout.connect(self.read)
        open_study.replaced.connect(self._follow_study)
        open_study.withdrawing.connect(self._clear)
        open_study.cohort_changed.connect(self.read)
        open_study.outputs_changed.connect(self.read)

    @property
    def may_change(self) -> bool:
        return bool(self._study and self._study.writable and not self.job.running)

    @property
    def conflicts(self) -> list[Conflict]:
        """Those over tiers hold other people's labels, which a rater must not see."""
        blind = bool(self.open_study.rater)
        return [each for each in self.snapshot.conflicts if not (blind and each.kind == "layer")]

    def show_error(self, error: Exception) -> None:
        self._banner.show_error(error)

    def read(self) -> None:
        if self._study:
            self.reading.request(on_study(self._study, read_snapshot))

    def renew_survey(self) -> None:
        if self._study and self.snapshot.recordings:
            self._surveying.request(on_study(self._study, study_tasks.survey))

    def check_quality(self) -> None:
        assert self._study
        task = on_study(self._study, study_tasks.check_quality)
        self.checking.start("Checking each recording’s quality", task)

    def bring_in(self, preview: ImportPreview) -> None:
        self._change("Importing", self._imported, study_tasks.bring_in, preview)

    def remove_interviewer(self, recordings: Sequence[int] | None) -> None:
        def done(outcome: tuple[str, list[tuple[str, str]]]) -> None:
            self._voices_due = True
            self._conclude(Outcome(*outcome))

        self._change("Getting ready", done, study_tasks.remove_interviewer, recordings)

    def merge(self, other: Path) -> None:
        self._change(
            f"Merging {other.name}",
            lambda report: self._conclude(merged(report)),
            study_tasks.merge,
            other,
        )

    def remove(self, recordings: Sequence[int]) -> None:
        done = self._saying(f"Removed {counted(len(recordings), 'recording')}.")
        self._change("Removing", done, study_tasks.remove, recordings)

    def remove_column(self, column: Column) -> None:
        done = self._saying(f"Removed the column “{column.name}”.")
        self._change("Removing the column", done, study_tasks.remove_column, column)

    def settle(self, conflicts: Sequence[Conflict], take_theirs: bool) -> None:
        done = self._saying(f"Settled {counted(len(conflicts), 'conflict')}.")
        self._change("Settling conflicts", done, study_tasks.settle, conflicts, take_theirs)

    def find_audio(self, folder: Path) -> None:
        self._change("Looking for the missing audio", self._found, study_tasks.find_audio, folder)

    def export(self, out: Path, annotations: str | None, audio: bool) -> None:
        def done(notes: list[str]) -> None:
            self._conclude(Outcome(f"Exported to {out}.", notes=notes), out)

        self._start("Exporting", done, study_tasks.export, out, annotations, audio)
        self._exporting = out

    def save(self, output: Output, path: Path) -> None:
        self._start("Saving", self._saying(f"Saved {path}."), study_tasks.save_kept, output, path)

    def write(
        self, stage: str, then: Callable[[Any], None], work: Callable[..., object], *given: object
    ) -> None:
        """Change the study in a worker. If that is cut short, the history is emptied."""

        def done(outcome: object) -> None:
            self._changing = False
            then(outcome)

        self._banner.hide()
        self._changing = True
        self._start(stage, done, work, *given)

    def _start(
        self, stage: str, then: Callable[[Any], None], work: Callable[..., object], *given: object
    ) -> None:
        assert self._study
        self._exporting = None
        self._steps.start(stage, on_study(self._study, work, *given), then)

    def _change(
        self, stage: str, then: Callable[[Any], None], work: Callable[..., object], *given: object
    ) -> None:
        """Work that cannot be undone, after which every page looks at the study afresh."""

        def done(outcome: object) -> None:
            self._replace()
            then(outcome)

        self.open_study.history.clear()
        self.write(stage, done, work, *given)

    def _saying(self, words: str) -> Callable[[object], None]:
        return lambda _: self._banner.tell("good", words)

    def _imported(self, report: ImportReport) -> None:
        self._conclude(imported(report))
        if report.added or report.known:
            self.check_quality()

    def _found(self, found: int) -> None:
        words = f"Found the audio of {counted(found, 'recording')}."
        self._banner.tell("good" if found else "warning", words)

    def _conclude(self, outcome: Outcome, at: Path | None = None) -> None:
        self.report = outcome.report
        remedies: dict[str, Callable[[], object]] = {}
        if at:
            remedies["Open it"] = partial(open_outside, at)
        if self.report:
            remedies["See the report"] = self.report_wanted.emit
        self._banner.tell("warning" if self.report else "good", outcome.summary, remedies)
        self.changed.emit()

    def _stopped(self) -> None:
        if self._changing:
            self._banner.tell("info", STOPPED)
        self._recover()

    def _recover(self) -> None:
        """A killed worker may have saved a row without yet moving its audio into place."""
        if self._changing:
            self._changing = False
            self._start("Tidying up", lambda _: self._replace(), study_tasks.tidy)
        elif self._exporting:
            out, self._exporting = self._exporting, None
            self._steps.start(
                "Tidying up", partial(study_tasks.discard_export, out), lambda _: None
            )
        else:
            self.read()

    def _replace(self) -> None:
        self.open_study.replace(self._study)

    def _follow_study(self) -> None:
        if self.open_study.study is not self._study:
            self._clear()
            self._study = self.open_study.study
        self._survey_due = True
        self.read()
        self.changed.emit()

    def _clear(self) -> None:
        cut_short = self._exporting if self.job.running else None
        self._study, self._exporting = None, None
        self._changing = self._voices_due = False
        for job in self.findChildren(Job):
            job.cancel()
            job.shut_down()
        if cut_short:  # Not as a job, which a window that is closing would stop.
            start_thread("tidying", study_tasks.discard_export, cut_short)
        self.snapshot, self.survey, self.report = Snapshot(), Survey(), []
        self._banner.hide()
        self.cleared.emit()
        self.changed.emit()

    def _follow_check(self, running: bool) -> None:
        if running:
            self._showing_quality.start()
        else:
            self._showing_quality.stop()
            self.read()

    def _show_snapshot(self, snapshot: Snapshot) -> None:
        marks = [[each.voice for each in own.recordings] for own in (self.snapshot, snapshot)]
        self._survey_due |= marks[0] != marks[1] and bool(self.survey.voices)
        self.snapshot = snapshot
        self.changed.emit()
        if self._survey_due:
            self._survey_due = False
            self.renew_survey()

    def _show_survey(self, survey: Survey) -> None:
        if survey != self.survey:
            self.survey = survey
            self.changed.emit()
        if self._voices_due and not self._survey_due:
            self._voices_due = False
            self.voices_found.emit()
