"""What a visit has so far, and which step comes next."""

from pathlib import Path

from PySide6.QtCore import QObject, Signal

from desktop_app.pages.protocol.baseline import VisitBaseline
from desktop_app.pages.protocol.filing import Filing
from desktop_app.state.workspace import Workspace
from engine.protocols.step import Condition, Step
from engine.study.store.attempts import Attempt
from engine.study.store.study import Study
from engine.workflows.protocol.summary import Status, StepSummary, summarise_visit
from engine.workflows.protocol.visit import Visit, choose_attempt, skip_step

_ROUNDING_S = 0.01


class VisitProgress(QObject):
    """Read back from the study after each change, so a resumed visit is like any other."""

    changed = Signal()

    def __init__(
        self, workspace: Workspace, study: Study, visit: Visit, filing: Filing, parent: QObject
    ) -> None:
        super().__init__(parent)
        self.study, self.visit = study, visit
        self._open_study, self._filing = workspace.open_study, filing
        self.baseline = VisitBaseline(workspace.models, self)
        self.baseline.changed.connect(self.changed)
        self.read()
        filing.changed.connect(self.read)
        self._open_study.cohort_changed.connect(self.read)

    def read(self) -> None:
        if self._open_study.study is not self.study or not self.study.runs.find(self._token):
            return
        self.summary = summarise_visit(self.study, self.visit)
        calm = self.summary.baselines
        files = [file for each in calm if (file := self.file_of(each))]
        self.baseline.follow(files, [each.facts for each in calm])
        self.changed.emit()

    def of(self, step: Step) -> StepSummary:
        return self.summary.steps[self.visit.position(step) - 1]

    def file_of(self, attempt: Attempt) -> Path | None:
        recordings = self.study.recordings
        return recordings.path(recordings.get(attempt.recording)) if attempt.recording else None

    def is_tried(self, step: Step) -> bool:
        return self.of(step).status not in (Status.NOT_DONE, Status.SKIPPED)

    @property
    def being_checked(self) -> list[Step]:
        steps, takes = self.visit.steps, self._filing.waiting
        places = {take.position for take in takes if take.run == self._token}
        return [step for place, step in enumerate(steps, 1) if place in places]

    @property
    def baseline_is_coming(self) -> bool:
        """Any baseline that there is may be about to be superseded."""
        checked = (step.condition for step in self.being_checked)
        return self.baseline.job.running or Condition.BASELINE in checked

    def step_after(self, step: Step | None) -> Step | None:
        """The next that is neither tried nor skipped, going round to any that were passed over."""
        steps, place = self.visit.steps, self.visit.position(step) if step else 0
        onward = steps[place:] + steps[:place]
        return next((each for each in onward if self.of(each).status is Status.NOT_DONE), None)

    def where_it_stopped(self) -> Step | None:
        """The step that an interruption left unfinished, or else the next."""
        steps = self.summary.steps
        if unfiled := [each.step for each in steps if each.status is Status.UNFILED]:
            return unfiled[-1]
        attempts = (attempt for each in steps for attempt in each.attempts)
        if not (last := max(attempts, key=lambda each: each.facts.started, default=None)):
            return self.step_after(None)
        step = self.visit.protocol.step(last.step)
        cut_short = last.facts.seconds < step.seconds - _ROUNDING_S
        unrated = len(self.of(step).ratings) < len(step.ratings)
        return step if cut_short or unrated else self.step_after(step)

    def skip(self, step: Step) -> None:
        if self._open_study.attempt(lambda: skip_step(self.study, self.visit, step)):
            self.read()

    def choose(self, attempt: Attempt) -> None:
        if self._open_study.attempt(lambda: choose_attempt(self.study, attempt)):
            self._open_study.tiers_changed.emit()
            self._open_study.cohort_changed.emit()

    @property
    def _token(self) -> str:
        return self.visit.run.token
