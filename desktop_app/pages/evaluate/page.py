"""The Evaluate page."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from PySide6.QtWidgets import QStackedWidget

from desktop_app.jobs import tasks
from desktop_app.jobs.job import ProcessJob
from desktop_app.jobs.worker import Task
from desktop_app.pages.evaluate.form import EvaluationForm
from desktop_app.pages.page import Page
from desktop_app.state.workspace import Workspace
from desktop_app.widgets.banner import Remedies
from desktop_app.widgets.controls import Button
from desktop_app.widgets.dialogs import ask_folder, ask_new_file, ask_weights, open_outside
from desktop_app.widgets.empty_state import EmptyState
from desktop_app.widgets.job_bar import JobBar
from desktop_app.widgets.layout import row
from engine.errors import MissingWeightsError, VoxlensError

if TYPE_CHECKING:
    from desktop_app.pages.evaluate.results_pane import ResultsPane
    from engine.reports.results import Results
    from engine.workflows.describe import TableSummary


class EvaluatePage(Page):
    title = "Evaluate"
    icon = "chart-bell-curve-cumulative"
    purpose = "Find out whether a model hears the condition, or only who is speaking"
    suffixes = (".csv", ".ods", ".tsv", ".txt", ".xls", ".xlsm", ".xlsx")

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.table: Path | None = None
        self.results: Results | None = None
        self.pane: ResultsPane | None = None
        self.job = ProcessJob(self)
        self.form = EvaluationForm(self._evaluate)
        self.form.hide()
        self.demo = Button("Try the demo", self.run_demo, "play", "primary")
        welcome = EmptyState(
            self.icon,
            "See what a model really hears",
            "The demo tests a model on a small cohort of synthetic voices with a planted confound. "
            "It needs no microphone and no data.\n\nFor your own cohort, drop a CSV or Excel table "
            "here, with a row for each recording: its file, its speaker and what to predict.",
            self.demo,
            Button("Open a table…", self.choose_file),
        )
        self._waiting = EmptyState(
            "format-list-checks",
            "No result yet",
            "Check what to predict and which confounds to rule out, then press Evaluate. "
            "A model is always tested on speakers that it did not learn from.",
        )
        self._stage = QStackedWidget()
        self._stage.addWidget(welcome)
        self._stage.addWidget(self._waiting)
        self._export = Button("Export all…", self._export_results, "folder-download-outline")
        self.save = Button("Save report…", self._save_report, "content-save-outline", keys="Ctrl+S")
        body = row(self.form, self._stage, grow=self._stage)
        open_table = Button("Open…", self.choose_file, "folder-open-outline")
        self.arrange([self._export, self.save, open_table], body, JobBar(self.job), grow=body)
        self.job.running_changed.connect(self._enable_actions)
        self.job.succeeded.connect(self._receive)
        self.job.failed.connect(self._show_error)
        self._enable_actions()

    def open(self, path: Path) -> None:
        self._start(f"Reading {path.name}", partial(tasks.summarise_table, path), self._show_table)

    def run_demo(self) -> None:
        self._start("Starting the demo", tasks.run_demo, self._show_demo)

    def _start(self, stage: str, task: Task, then: Callable[[Any], None]) -> None:
        self.banner.hide()
        self._then = then
        self.job.start(stage, task)

    def _receive(self, outcome: object) -> None:
        self._then(outcome)

    def _show_table(self, outcome: tuple[Path, TableSummary, list[str]]) -> None:
        self.table, summary, recipes = outcome
        self.subtitle.setText(f"{self.table.name}  ·  {summary.rows:,} rows")
        self.form.offer(summary, recipes)
        self.form.show()
        self._clear_results()

    def _evaluate(self) -> None:
        assert self.table
        try:
            task = partial(tasks.evaluate_table, self.table, self.form.options())
        except VoxlensError as error:
            self.banner.show_error(error)
        else:
            self._start("Starting", task, self._show_results)

    def _show_demo(self, results: Results) -> None:
        self.table = None
        self.form.hide()
        self.subtitle.setText("The demo. Open a table to evaluate your own cohort.")
        self._show_results(results)

    def _show_results(self, results: Results) -> None:
        from desktop_app.pages.evaluate.results_pane import ResultsPane

        self._clear_results()
        self.results, self.pane = results, ResultsPane(results)
        self._stage.setCurrentIndex(self._stage.addWidget(self.pane))
        self._enable_actions()

    def _clear_results(self) -> None:
        self._stage.setCurrentWidget(self._waiting)
        if self.pane:
            self._stage.removeWidget(self.pane)
            self.pane.deleteLater()
        self.results = self.pane = None
        self._enable_actions()

    def _save_report(self) -> None:
        assert self.results
        name = f"{Path(self.results.cohort).stem} report.html"
        if path := ask_new_file(self, self.workspace.settings, "Save the report", name):
            task = partial(tasks.save_report, self.results, path)
            self._start("Writing the report", task, self._show_saved)

    def _export_results(self) -> None:
        assert self.results
        start = self.workspace.settings.last_folder
        if folder := ask_folder(self, "Choose a folder for the report, figures and tables", start):
            task = partial(tasks.save_results, self.results, folder)
            self._start("Writing the results", task, self._show_saved)

    def _show_saved(self, path: Path) -> None:
        self.banner.tell("good", f"Saved {path}.", {"Open it": partial(open_outside, path)})

    def _show_error(self, error: Exception) -> None:
        remedies: Remedies = {}
        if isinstance(error, MissingWeightsError):
            remedies = {"Use a weights file…": self._add_weights}
        self.banner.show_error(error, remedies)

    def _add_weights(self) -> None:
        if path := ask_weights(self, self.workspace.settings):
            self._start("Adding the weights", partial(tasks.get_weights, path), self._weights_added)

    def _weights_added(self, _: None) -> None:
        self.banner.tell("good", "The weights are in place. Run the evaluation again.")

    def _enable_actions(self) -> None:
        idle = not self.job.running
        for control in (self.form, self.demo):
            control.setEnabled(idle)
        for button in (self.save, self._export):
            button.setVisible(self.results is not None)
            button.setEnabled(idle)
