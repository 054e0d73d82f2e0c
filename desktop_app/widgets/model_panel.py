"""Which model gives the scores, what to know about it, and why it cannot."""

from functools import partial

from PySide6.QtWidgets import QWidget

from desktop_app.jobs import model_tasks
from desktop_app.jobs.job import Job
from desktop_app.state.workspace import Workspace
from desktop_app.widgets.banner import Banner, Remedies
from desktop_app.widgets.controls import Button, Choice, Label
from desktop_app.widgets.dialogs import ask_file, ask_weights
from desktop_app.widgets.job_bar import JobBar
from desktop_app.widgets.layout import column, row
from desktop_app.widgets.model_card import CardDialog
from engine.workflows.models.sources import MODEL_SUFFIX, ModelSource

CHOICE_WIDTH = 170


class ModelPanel(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._settings, self._models = workspace.settings, workspace.models
        self._sources: list[ModelSource] = []
        self._wording = Job(self)
        self.notice = Label(role="muted", wrap=True)
        self.banner = Banner(dismissible=False)
        self.choice = Choice("Model")
        self.choice.setFixedWidth(CHOICE_WIDTH)
        self._card = Button("Model card", self._word_card)
        self._choose = Button("Choose model…", self._choose_file, "folder-open-outline", "quiet")
        controls = row(self.choice, self._card, self._choose, gap=6)
        self.setLayout(
            column(
                self.banner,
                JobBar(self._models.loading),
                JobBar(self._models.fetching),
                row(self.notice, controls, grow=self.notice),
            )
        )
        self.choice.activated.connect(self._choose_listed)
        self._wording.succeeded.connect(lambda words: CardDialog(self, words).show())
        self._models.changed.connect(self._refresh)
        self._models.offer_changed.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        models, model = self._models, self._models.model
        self.notice.setText(
            f"Model: {model.name}. {model.card.notice}" if model else "No model is loaded."
        )
        self._offer()
        self._card.setEnabled(model is not None)
        for control in (self.choice, self._choose):
            control.setEnabled(not models.fixed)
        if models.problem is None:
            self.banner.hide()
        elif models.asking:
            self.banner.tell("info", str(models.problem), self._remedies())
        else:
            sequel = "Recording and playing still work."
            self.banner.show_error(models.problem, self._remedies(), sequel)

    def _offer(self) -> None:
        """A model from elsewhere is in the list for as long as it is the chosen one."""
        models = self._models
        names = {each.source: each.name for each in models.on_offer if not each.outdated}
        names.setdefault(models.source, models.model.name if models.model else "…")
        self._sources = list(names)
        self.choice.offer(list(names.values()), None)
        self.choice.setCurrentIndex(self._sources.index(models.source))

    def _remedies(self) -> Remedies:
        models = self._models
        remedies: Remedies = {"Try again": partial(models.choose, models.source)}
        if models.unready:
            remedies = {
                "Download" if models.asking else "Try again": models.fetch_weights,
                "Use a weights file…": self._choose_weights,
            }
        starter = {"Use the starter": partial(models.choose, None)} if models.source else {}
        return {**remedies, **starter}

    def _choose_listed(self, place: int) -> None:
        if self._sources[place] != self._models.source:
            self._models.choose(self._sources[place])

    def _choose_file(self) -> None:
        if path := ask_file(self, self._settings, "Choose a model file", (MODEL_SUFFIX,)):
            self._models.choose(path)

    def _choose_weights(self) -> None:
        if (path := ask_weights(self, self._settings)) and self._models.unready:
            self._models.fetch_weights(path)

    def _word_card(self) -> None:
        if model := self._models.model:
            self._wording.start("Reading the card", partial(model_tasks.word_card, model.card))
