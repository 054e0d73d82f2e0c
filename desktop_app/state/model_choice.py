"""The model that scores speech on every page, the others on offer, and getting it ready."""

from __future__ import annotations

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Signal

from desktop_app.jobs import model_tasks
from desktop_app.jobs.job import Job, ProcessJob
from desktop_app.jobs.refresh import Refresh
from desktop_app.state.open_study import OpenStudy
from desktop_app.state.settings import Settings
from engine.errors import MissingWeightsError, VoxlensError
from engine.workflows.models.sources import KeptModel, ListedModel, ModelSource, outdated_message

if TYPE_CHECKING:
    from engine.classifiers.model import Model
    from engine.workflows.weights import WeightsEntry


class ModelChoice(QObject):
    changed = Signal()
    replaced = Signal()
    """Another model was chosen, so scores on show are no longer its own."""
    offer_changed = Signal()

    def __init__(self, settings: Settings, open_study: OpenStudy, parent: QObject) -> None:
        super().__init__(parent)
        self._settings, self._open_study = settings, open_study
        self.source = _remembered(settings)
        self.on_offer: list[ListedModel] = []
        """Empty until a page has asked for it."""
        self.model: Model | None = None
        self.unready: list[WeightsEntry] = []
        """Its encoders that are still to get, the first being the one in hand."""
        self.ready = False
        self.problem: Exception | None = None
        self.asking = False
        """The problem is only that a download awaits the user's word."""
        self.held = False
        """A take is under way, so the choice stays as it is."""
        self.loading = Job(self)
        self.fetching = ProcessJob(self)
        self.listing = Refresh(Job(self), "Looking for models")
        self.loading.succeeded.connect(self._loaded)
        self.fetching.succeeded.connect(self._fetched)
        self.listing.ready.connect(self._listed)
        for job in (self.loading, self.fetching):
            job.failed.connect(self._settle)
            job.cancelled.connect(self._cancelled)
        for signal in (open_study.replaced, open_study.outputs_changed):
            signal.connect(self._follow_study)

    @property
    def busy(self) -> bool:
        return self.loading.running or self.fetching.running

    @property
    def fixed(self) -> bool:
        """Scores are being given in a take, and must all be one model's."""
        return self.held and self.ready

    def prepare(self) -> None:
        """Load the model, unless that has been tried."""
        self.look_for_models()
        if not (self.ready or self.busy or self.problem):
            self.choose(self.source)

    def look_for_models(self) -> None:
        study = self._open_study.study
        self.listing.request(partial(model_tasks.list_models, study.folder if study else None))

    def choose(self, source: ModelSource) -> None:
        self.fetching.cancel()
        self.source, self.model, self.unready = source, None, []
        self.ready, self.problem, self.asking = False, None, False
        _remember(self._settings, source)
        self.loading.start("Loading the model", partial(model_tasks.open_model, source))
        self.replaced.emit()
        self.changed.emit()

    def fetch_weights(self, local: Path | None = None) -> None:
        """Of the encoder in hand: from its publisher, or from a file or folder."""
        self.problem, self.asking = None, False
        name = self.unready[0].name
        self.fetching.start(f"Getting {name}", partial(model_tasks.get_weights, name, local))
        self.changed.emit()

    def hold(self, held: bool) -> None:
        self.held = held
        self._drop_if_outdated()
        self.changed.emit()

    def _follow_study(self) -> None:
        if self.on_offer or self.listing.job.running:
            self.look_for_models()

    def _listed(self, models: list[ListedModel]) -> None:
        self.on_offer = models
        self._drop_if_outdated()
        self.offer_changed.emit()

    def _drop_if_outdated(self) -> None:
        """A take under way is scored to its end."""
        for each in self.on_offer if self.model and not self.fixed else ():
            if each.outdated and each.source == self.source:
                self.fetching.cancel()
                self.model, self.unready = None, []
                self._settle(VoxlensError(outdated_message(each.name)))

    def _loaded(self, outcome: tuple[Model, list[WeightsEntry]]) -> None:
        self.model, self.unready = outcome
        self._drop_if_outdated()
        if self.model:
            self._get_next()

    def _fetched(self) -> None:
        self.fetching.shut_down()  # Its worker holds torch, which the next may not need.
        del self.unready[0]
        self._get_next()

    def _get_next(self) -> None:
        if not self.unready:
            self._settle(None)
            return
        encoder = self.unready[0]
        lack = f"This model needs the encoder {encoder.name}"
        # Someone else's model must not be able to start a download by being opened.
        if not encoder.needs or self.source is None:
            self.fetch_weights()
        elif encoder.can_get:
            amount = f" ({encoder.size_text})" if encoder.size else ""
            self._settle(MissingWeightsError(f"{lack}{amount}. Download it now?"), asking=True)
        else:
            self._settle(MissingWeightsError(f"{lack}. {encoder.needs}"))

    def _cancelled(self) -> None:
        self._settle(VoxlensError("Preparing the model was cancelled, so there is no score."))

    def _settle(self, problem: Exception | None, asking: bool = False) -> None:
        self.problem, self.ready, self.asking = problem, problem is None, asking
        self.changed.emit()


def _remember(settings: Settings, source: ModelSource) -> None:
    settings.set("model", source.study if isinstance(source, KeptModel) else source or "")
    settings.set("model_token", source.token if isinstance(source, KeptModel) else "")


def _remembered(settings: Settings) -> ModelSource:
    path, token = settings.get("model"), settings.get("model_token")
    if not path:
        return None
    return KeptModel(Path(path), token) if token else Path(path)
