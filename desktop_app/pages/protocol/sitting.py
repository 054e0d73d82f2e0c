"""The course of a visit from step to step, apart from how either window draws it."""

import time
from enum import Enum, auto

from PySide6.QtCore import QObject, QTimer, Signal

from desktop_app.capture.session import LiveSession
from desktop_app.capture.source import Source
from desktop_app.pages.protocol.filing import Filing
from desktop_app.pages.protocol.performance import Recorded, Timed
from desktop_app.pages.protocol.progress import VisitProgress
from desktop_app.state.workspace import Workspace
from engine.errors import VoxlensError
from engine.live.baseline import Baseline
from engine.protocols.prompts import Prompt, prompt_at
from engine.protocols.step import Condition, Step
from engine.study.store.study import Study
from engine.workflows.protocol.visit import Visit, file_ratings, file_timed_step, new_take

FRAME_MS = 30
LEAD_IN_S = 2.0
IS_BASELINE = Baseline(obstacle="This is the baseline, with which later steps are compared.")
COMING = Baseline(obstacle="The baseline is still being checked. Scores begin when that is done.")


class Phase(Enum):
    READY = auto()
    LEAD_IN = auto()
    RUNNING = auto()
    RATING = auto()
    SUMMARY = auto()


class Sitting(QObject):
    moved = Signal()
    """To another phase, step or question."""
    started = Signal()
    ticked = Signal()
    ending = Signal()
    """The last moment at which the step can take a marker."""
    began_take = Signal(object)
    ended_take = Signal(object)
    """With the error that ended it, or None."""
    failed = Signal(object)

    def __init__(
        self, workspace: Workspace, study: Study, visit: Visit, source: Source, filing: Filing
    ) -> None:
        super().__init__()
        self.visit, self._study = visit, study
        self._workspace, self._source, self._filing = workspace, source, filing
        self.progress = VisitProgress(workspace, study, visit, filing, self)
        self.performance: Recorded | Timed | None = None
        self.questions: list[str] = []
        """The scales that are still to be answered, the present one first."""
        self.step = visit.steps[0]
        self._frames = QTimer(self, interval=FRAME_MS)
        self._frames.timeout.connect(self._tick)
        self.progress.changed.connect(self._pass_on_baseline)
        self.go_to(self.progress.where_it_stopped())

    @property
    def busy(self) -> bool:
        return self.phase in (Phase.LEAD_IN, Phase.RUNNING)

    @property
    def may_start(self) -> bool:
        return self.phase is Phase.READY and (self._source.listening or not self.step.recorded)

    @property
    def prompt(self) -> Prompt | None:
        return prompt_at(self._prompts, self.performance.seconds) if self.performance else None

    def go_to(self, step: Step | None) -> None:
        """None is the summary."""
        self.step = step or self.step
        self._enter(Phase.READY if step else Phase.SUMMARY)
        if step is None:
            self._filing.catch_up()

    def start_or_stop(self) -> None:
        if isinstance(self.performance, Recorded):
            self.performance.session.stop()
        elif self.performance:
            self._end_timing(self.performance)
        elif self.busy:
            self._enter(Phase.READY)
        elif self.may_start and self.step.seconds:
            self._asked = time.monotonic()
            self.started.emit()
            self._enter(Phase.LEAD_IN)
        elif self.may_start:
            self.ask_ratings()

    def skip(self) -> None:
        if not self.progress.is_tried(self.step):
            self.progress.skip(self.step)
        self._go_on()

    def ask_ratings(self) -> None:
        self.questions = list(self.step.ratings)
        self._enter(Phase.RATING)

    def rate(self, value: int) -> None:
        try:
            file_ratings(self._study, self.visit, self.step, {self.questions[0]: value})
        except VoxlensError as error:
            self.failed.emit(error)
            return
        self.progress.read()
        if self.questions[1:]:
            del self.questions[0]
            self._enter(Phase.RATING)
        else:
            self._go_on()

    def break_off(self) -> None:
        """End whatever is under way, and keep it. The sitting is of no use afterwards."""
        self.blockSignals(True)
        if isinstance(self.performance, Recorded):
            session = self.performance.session
            session.ended.disconnect(self._end_take)
            session.stop_scoring()
            self._source.release(wait=True)
            self._filing.finish_take()
        elif self.performance:
            self._end_timing(self.performance)
        self.performance = None
        self.go_to(None)
        self.progress.baseline.job.shut_down()

    def _enter(self, phase: Phase) -> None:
        self.phase = phase
        (self._frames.start if self.busy else self._frames.stop)()
        self.moved.emit()

    def _go_on(self) -> None:
        self.go_to(self.progress.step_after(self.step))

    def _tick(self) -> None:
        if self.phase is Phase.LEAD_IN:
            if time.monotonic() - self._asked >= LEAD_IN_S:
                self._begin()
        elif isinstance(self.performance, Timed) and self.performance.seconds >= self.step.seconds:
            self._end_timing(self.performance)
        self.ticked.emit()

    def _begin(self) -> None:
        self._prompts = self.visit.prompts(self.step)
        try:
            self.performance = self._record() if self.step.recorded else Timed(self.step.seconds)
        except VoxlensError as error:
            self.failed.emit(error)
        self._enter(Phase.RUNNING if self.performance else Phase.READY)

    def _record(self) -> Recorded | None:
        microphone, step = self._source.microphone, self.step
        if not (microphone and self._source.listening):
            return None
        device = microphone.device
        take = new_take(self._study, self.visit, step, device.rate)
        self._filing.recording = take.path
        session = LiveSession(
            self._workspace, microphone, take, self._calm, step.frames(device.rate)
        )
        session.ended.connect(self._end_take)
        self.began_take.emit(session)
        return Recorded(session)

    @property
    def _calm(self) -> Baseline | None:
        if self.step.condition is Condition.BASELINE:
            return IS_BASELINE
        if self.progress.baseline_is_coming:
            return COMING
        return self.progress.baseline.for_microphone(self._source.microphone)

    def _pass_on_baseline(self) -> None:
        if isinstance(self.performance, Recorded):
            self.performance.session.use_baseline(self._calm)

    def _end_take(self, problem: Exception | None) -> None:
        assert isinstance(self.performance, Recorded)
        take = self.performance.session.take
        self.ending.emit()
        self._filing.finish_take()
        self._conclude(take.frames == self.step.frames(take.rate))
        self.ended_take.emit(problem)

    def _end_timing(self, timed: Timed) -> None:
        self.ending.emit()
        seconds, step = timed.seconds, self.step
        try:
            file_timed_step(self._study, self.visit, step, timed.started, seconds, timed.markers)
        except VoxlensError as error:
            self.failed.emit(error)
        self.progress.read()
        self._conclude(seconds >= step.seconds and self.progress.is_tried(step))

    def _conclude(self, whole: bool) -> None:
        """A step that was cut short stays on show, since a retake is the likely next thing."""
        self.performance = None
        if not whole:
            self._enter(Phase.READY)
        elif self.step.ratings:
            self.ask_ratings()
        else:
            self._go_on()
