"""All that pages know of each other."""

from PySide6.QtCore import QObject, Signal

from desktop_app.state.baselines import Baselines
from desktop_app.state.model_choice import ModelChoice
from desktop_app.state.open_study import OpenStudy
from desktop_app.state.settings import Settings


class Workspace(QObject):
    open_requested = Signal(object)
    """Show this path on whichever page suits it."""
    attention_requested = Signal(str)
    """Bring the page of this title to the front."""
    plan_requested = Signal(object)
    """Begin a plan from the cohort of these Results."""
    recording_changed = Signal(bool)
    """Whether any page is recording."""

    def __init__(self, settings: Settings, parent: QObject) -> None:
        super().__init__(parent)
        self.settings = settings
        self.open_study = OpenStudy(self)
        self.models = ModelChoice(settings, self.open_study, self)
        self.baselines = Baselines()
        self._recording: set[QObject] = set()
        self.recording_changed.connect(self.models.hold)
        self.open_study.rater_changed.connect(lambda: settings.set("rater", self.open_study.rater))
        # Before any page hears of the study, so that a returning rater never sees the final labels.
        self.open_study.replaced.connect(self._resume_as_last_rater)

    @property
    def recording(self) -> bool:
        return bool(self._recording)

    def set_recording(self, page: QObject, recording: bool) -> None:
        before = bool(self._recording)
        (self._recording.add if recording else self._recording.discard)(page)
        if bool(self._recording) != before:
            self.recording_changed.emit(not before)

    def _resume_as_last_rater(self) -> None:
        study, rater = self.open_study.study, self.settings.get("rater")
        if study and rater in study.tiers.raters():
            self.open_study.rater = rater
