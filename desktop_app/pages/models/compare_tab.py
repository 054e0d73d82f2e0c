"""Models side by side: by their cards, or tested on one cohort."""

from __future__ import annotations

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QCheckBox, QSizePolicy, QWidget

from desktop_app.jobs import model_tasks, tasks
from desktop_app.jobs.job import Job
from desktop_app.jobs.model_tasks import Comparison, ReadModel
from desktop_app.jobs.steps import Steps
from desktop_app.pages.models.cohort_question import CohortQuestion
from desktop_app.state.workspace import Workspace
from desktop_app.widgets.blocks import block_page, drawn
from desktop_app.widgets.controls import Button, Label
from desktop_app.widgets.dialogs import ask_file
from desktop_app.widgets.empty_state import EmptyState
from desktop_app.widgets.layout import column, order_tabbing, panel, row
from desktop_app.widgets.model_card import note
from desktop_app.widgets.side_form import side_form
from desktop_app.widgets.slot import Slot
from engine.suffixes import TABLE_SUFFIXES
from engine.workflows.models.sources import ModelSource

if TYPE_CHECKING:
    from engine.workflows.describe import TableSummary

FORM_WIDTH = 220
TICKED_AT_FIRST = 3


class CompareTab(QWidget):
    def __init__(self, workspace: Workspace, steps: Steps) -> None:
        super().__init__()
        self._workspace, self._steps = workspace, steps
        self._models: list[ReadModel] = []
        self._ticked: dict[ModelSource, bool] = {}
        self.boxes: list[QCheckBox] = []
        self._wording = Job(self)
        self._list = Slot(gap=1)
        self.stage = Slot()
        self._on_study = Button("Test on the study…", self._test_on_study, "table-account")
        self._on_table = Button("Test on a table…", self._test_on_table, "table")
        ticks = side_form("Models to compare", self._list)
        heading = Label("Models to compare", "strong")
        form = panel(column(heading, ticks, self._on_study, self._on_table, grow=ticks))
        form.setFixedWidth(FORM_WIDTH)
        layout = row(form, self.stage, grow=self.stage)
        layout.setContentsMargins(8, 12, 0, 0)
        self.setLayout(layout)
        self._wording.succeeded.connect(partial(self._show, "Test them on one cohort."))
        steps.job.running_changed.connect(self._enable)
        for signal in (workspace.open_study.replaced, workspace.open_study.rater_changed):
            signal.connect(self._enable)
        self._enable()

    @property
    def chosen(self) -> list[ReadModel]:
        return [each for each in self._models if self._ticked[each.listed.source]]

    def show_models(self, models: list[ReadModel]) -> None:
        usable = [each for each in models if each.words and not each.listed.outdated]
        changed = [each.listed for each in usable] != [each.listed for each in self._models]
        self._models = usable
        if changed:
            self.boxes = [self._box(place, each) for place, each in enumerate(usable)]
            self._list.hold(*self.boxes)
            order_tabbing(self)
            self.compare_cards()

    def compare_cards(self) -> None:
        self._enable()
        if cards := {each.listed.name: each.words.card for each in self.chosen if each.words}:
            self._wording.start("Comparing", partial(model_tasks.compare_cards, cards))
        else:
            self._wording.cancel()
            advice = "Tick some to see their cards and figures side by side."
            self.stage.hold(EmptyState("compare-horizontal", "No model is ticked", advice))

    def _box(self, place: int, model: ReadModel) -> QCheckBox:
        source = model.listed.source
        box = QCheckBox(model.listed.name.replace("&", "&&"))
        box.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        box.setChecked(self._ticked.setdefault(source, place < TICKED_AT_FIRST))
        box.toggled.connect(partial(self._tick, source))
        return box

    def _tick(self, source: ModelSource, ticked: bool) -> None:
        self._ticked[source] = ticked
        self.compare_cards()

    def _enable(self) -> None:
        open_study = self._workspace.open_study
        possible = bool(self.chosen) and not self._steps.job.running
        self._on_table.setEnabled(possible)
        self._on_study.setEnabled(possible and bool(open_study.study) and not open_study.rater)

    def _test_on_study(self) -> None:
        if study := self._workspace.open_study.study:
            self._read(study.folder)

    def _test_on_table(self) -> None:
        title = "Choose a table of labelled recordings"
        if path := ask_file(self, self._workspace.settings, title, TABLE_SUFFIXES):
            self._read(path)

    def _read(self, path: Path) -> None:
        self._steps.start(f"Reading {path.name}", partial(tasks.summarise_table, path), self._ask)

    def _ask(self, outcome: tuple[Path, TableSummary, list[str]]) -> None:
        path, summary, _ = outcome
        sources = {each.listed.name: each.listed.source for each in self.chosen}
        question = CohortQuestion(self, path.name, summary, self.chosen)

        def test() -> None:
            task = partial(model_tasks.compare_on_cohort, sources, path, question.options)
            self._steps.start("Starting", task, partial(self._show, "The reasons are below."))

        question.ask("Test", test)

    def _show(self, remedy: str, comparison: Comparison) -> None:
        obstacle, blocks = comparison
        notes = [note("warning", f"{obstacle} {remedy}", "Not comparable")] if obstacle else []
        self.stage.hold(block_page("Comparison", *notes, *drawn(blocks)))
