"""The Models page."""

from __future__ import annotations

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QTabWidget

from desktop_app.jobs import model_tasks, study_tasks, tasks
from desktop_app.jobs.job import Job, ProcessJob
from desktop_app.jobs.model_tasks import ReadModel
from desktop_app.jobs.refresh import Refresh
from desktop_app.jobs.steps import Steps
from desktop_app.pages.models.cards_tab import CardsTab
from desktop_app.pages.models.compare_tab import CompareTab
from desktop_app.pages.models.library import Library
from desktop_app.pages.models.weights_tab import WeightsTab
from desktop_app.pages.page import Page
from desktop_app.state.workspace import Workspace
from desktop_app.widgets.controls import Button
from desktop_app.widgets.dialogs import ask_new_file, open_outside
from desktop_app.widgets.job_bar import JobBar
from desktop_app.widgets.layout import Card, column
from engine.workflows.models.sources import MODEL_SUFFIX, ListedModel, file_name

if TYPE_CHECKING:
    from engine.reports.results import Results
    from engine.workflows.protocol.training import ProtocolTraining


class ModelsPage(Page):
    title = "Models"
    icon = "cube-outline"
    purpose = "Train a model on your own study, compare it with others, and pass it on"
    suffixes = (MODEL_SUFFIX,)

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._wanted: Path | str | None = None
        """The file or name of a new model, to select once it is listed."""
        self.job = ProcessJob(self)
        self._steps = Steps(self.job)
        self._reading = Refresh(Job(self), "Reading the models")
        self.library = Library(self, workspace, self.banner)
        self.cards = CardsTab(workspace.models)
        self.compare = CompareTab(workspace, self._steps)
        self.weights = WeightsTab(workspace.settings, self.banner)
        self.tabs = QTabWidget()
        self.tabs.tabBar().setAccessibleName("Views of the models")
        self.tabs.addTab(self.cards, "Cards")
        self.tabs.addTab(self.compare, "Compare")
        self.tabs.addTab(self.weights, "Encoders and transcribers")
        self._train = Button("Train on the study", self.train, "school-outline", "primary")
        body = Card(column(self.tabs), margin=8)
        actions = Button("Import…", self.choose_file, "import"), self._train
        self.arrange([*actions], body, JobBar(self.job), JobBar(self.weights.job), grow=body)
        self._connect()

    def open(self, path: Path) -> None:
        self.library.bring_in(path)

    def showEvent(self, event: QShowEvent) -> None:
        self.workspace.models.look_for_models()

    def train(self) -> None:
        open_study = self.workspace.open_study
        if open_study.study is None:
            advice = "Open a study that was recorded with a protocol, then train on it."
            self.banner.tell("info", advice, {"Open a study…": open_study.opening_requested.emit})
        elif open_study.rater:
            self.banner.tell("info", "Training waits while a rater is labelling this study.")
        else:
            task = study_tasks.on_study(open_study.study, model_tasks.train)
            self._steps.start("Starting", task, self._trained)

    def _connect(self) -> None:
        open_study = self.workspace.open_study
        self.workspace.models.offer_changed.connect(self._read_models)
        self._reading.ready.connect(self._show_models)
        for job in (self.job, self._reading.job, self.workspace.models.listing.job):
            job.failed.connect(self.banner.show_error)
            job.failed.connect(lambda _: self._await(None))
        self._steps.started.connect(self.banner.hide)
        self.job.running_changed.connect(self._train.setDisabled)
        self.cards.use_requested.connect(self._use)
        self.cards.export_requested.connect(self.library.export)
        self.cards.removal_requested.connect(self.library.remove)
        self.library.imported.connect(self._await)
        self.weights.added.connect(self._use_new_weights)
        for signal in (open_study.withdrawing, open_study.replaced, open_study.rater_changed):
            signal.connect(self._leave_study)

    def _leave_study(self) -> None:
        """The work under way, and the report on offer, are of a study that is no longer so."""
        self.job.cancel()
        self._await(None)
        self.banner.hide()

    def _read_models(self) -> None:
        if self.isVisible():
            self._reading.request(partial(model_tasks.read_models, self.workspace.models.on_offer))

    def _show_models(self, models: list[ReadModel]) -> None:
        self.cards.show_models(models)
        self.compare.show_models(models)
        for each in models:
            if self._wanted and self._wanted in (each.listed.source, each.listed.name):
                self._await(None)
                self.cards.select(each.listed.source)
                self.tabs.setCurrentWidget(self.cards)

    def _await(self, model: Path | str | None) -> None:
        """Until it is listed, the buttons would act on the model that was on show before."""
        self._wanted = model
        self.cards.setEnabled(model is None)

    def _use(self, model: ListedModel) -> None:
        if model.source != self.workspace.models.source:
            self.workspace.models.choose(model.source)
        self.workspace.attention_requested.emit("Live")

    def _use_new_weights(self) -> None:
        models = self.workspace.models
        if models.problem and models.unready:
            models.choose(models.source)
        models.look_for_models()

    def _trained(self, trained: ProtocolTraining) -> None:
        name = trained.model.name
        self._await(name)
        self.workspace.open_study.outputs_changed.emit()
        self.banner.tell(
            "good",
            f"{name} is trained, and on offer on the Live page. The study keeps it and its report.",
            {"Save the report…": partial(self._save_report, name, trained.results)},
        )

    def _save_report(self, name: str, results: Results) -> None:
        suggestion = file_name(f"{name} report", ".html")
        if path := ask_new_file(self, self.workspace.settings, "Save the report", suggestion):
            task = partial(tasks.save_report, results, [], path)
            self._steps.start("Writing the report", task, self._saved)

    def _saved(self, path: Path) -> None:
        self.banner.tell("good", f"Saved {path}.", {"Open it": partial(open_outside, path)})
