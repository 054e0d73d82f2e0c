"""The list of models, the card of the selected one, and what can be done with it."""

from collections.abc import Iterator
from functools import partial

from PySide6.QtCore import Signal, SignalInstance
from PySide6.QtWidgets import QHeaderView, QTableView, QWidget

from desktop_app.jobs.model_tasks import ReadModel
from desktop_app.state.model_choice import ModelChoice
from desktop_app.widgets.blocks import block_page
from desktop_app.widgets.controls import Button, ElidedLabel, Label
from desktop_app.widgets.layout import column, row
from desktop_app.widgets.model_card import card_view, note
from desktop_app.widgets.slot import Slot
from desktop_app.widgets.text_table import TextTable
from desktop_app.wording import NO_VALUE
from engine.workflows.models.sources import ModelSource, Origin, outdated_message

LIST_WIDTH = 340
ADVICE = "Train a model on a study that was recorded with a protocol, or drop a model file here."


class CardsTab(QWidget):
    use_requested = Signal(object)
    export_requested = Signal(object)
    removal_requested = Signal(object)
    """Each with a ListedModel."""

    def __init__(self, choice: ModelChoice) -> None:
        super().__init__()
        self._choice = choice
        self._models: list[ReadModel] = []
        self._shown: ReadModel | None = None
        self.table = TextTable("Models", lines=2)
        self.table.setSelectionMode(QTableView.SelectionMode.SingleSelection)
        self.table.setFixedWidth(LIST_WIDTH)
        advice = Label(ADVICE, "muted", wrap=True)
        advice.setFixedWidth(LIST_WIDTH)
        self._name = ElidedLabel(role="heading")
        self.stage = Slot(Label("Reading the models…", "muted"))
        self._use = Button(
            "Use on the Live page", partial(self._ask, self.use_requested), "microphone-outline"
        )
        self._export = Button(
            "Export…", partial(self._ask, self.export_requested), "export-variant"
        )
        self._remove = Button(
            "Remove…", partial(self._ask, self.removal_requested), "delete-outline"
        )
        tools = row(self._name, self._remove, self._export, self._use, grow=self._name)
        tools.setContentsMargins(8, 0, 8, 0)
        card = column(tools, self.stage, grow=self.stage, gap=0)
        layout = row(column(self.table, advice, grow=self.table), card, grow=card)
        layout.setContentsMargins(0, 8, 0, 0)
        self.setLayout(layout)
        self.table.selectionModel().currentChanged.connect(self._show_card)
        choice.changed.connect(self._enable)
        choice.replaced.connect(lambda: self.show_models(self._models))
        self._enable()

    def show_models(self, models: list[ReadModel]) -> None:
        source = self._shown.listed.source if self._shown else self._choice.source
        self._models = models
        self.table.show_rows(("Model", "Held out"), [self._row(each) for each in models])
        header = self.table.horizontalHeader()
        header.setStretchLastSection(False)
        header.setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        header.setSectionResizeMode(1, QHeaderView.ResizeMode.ResizeToContents)
        self.select(source)

    def select(self, source: ModelSource) -> None:
        sources = [each.listed.source for each in self._models]
        self.table.selectRow(sources.index(source) if source in sources else 0)

    def _row(self, model: ReadModel) -> tuple[str, str]:
        listed = model.listed
        marks = {
            "⚠ Outdated": listed.outdated,
            "⚠ Unreadable": bool(model.problem),
            listed.origin.value: True,
            "in use": listed.source == self._choice.source and not listed.outdated,
        }
        standing = " · ".join(mark for mark, applies in marks.items() if applies)
        return f"{listed.name}\n{standing}", model.words.headline if model.words else NO_VALUE

    def _show_card(self) -> None:
        place = self.table.currentIndex().row()
        if place < 0 or (model := self._models[place]) is self._shown:
            return
        self._shown = model
        self._name.setText(model.listed.name)
        self.stage.hold(
            card_view(model.words, *_warnings(model))
            if model.words
            else block_page("Model card", note("error", model.problem))
        )
        self._enable()

    def _enable(self) -> None:
        shown = self._shown
        usable = bool(shown and shown.words and not shown.listed.outdated)
        self._use.setEnabled(usable and not self._choice.fixed)
        self._export.setEnabled(usable)
        self._remove.setVisible(bool(shown and shown.listed.origin is Origin.LIBRARY))
        in_use = bool(shown and shown.listed.source == self._choice.source)
        self._remove.setEnabled(not (in_use and self._choice.fixed))

    def _ask(self, wish: SignalInstance) -> None:
        if self._shown:
            wish.emit(self._shown.listed)


def _warnings(model: ReadModel) -> Iterator[str]:
    if model.listed.outdated:
        yield outdated_message(model.listed.name)
    for each in model.unready:
        if each.needs:
            yield f"It needs the encoder {each.name}, which is not on this machine yet."
