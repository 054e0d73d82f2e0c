"""The Evaluate page."""

from __future__ import annotations

from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QStackedWidget

from desktop_app.jobs import tasks
from desktop_app.jobs.job import ProcessJob
from desktop_app.jobs.steps import Steps
from desktop_app.pages.evaluate.clip_player import ClipPlayer
from desktop_app.pages.evaluate.follow_ups import FollowUps
from desktop_app.pages.evaluate.form import EvaluationForm
from desktop_app.pages.evaluate.study_link import StudyLink
from desktop_app.pages.page import Page
from desktop_app.state.workspace import Workspace
from desktop_app.widgets.banner import Remedies
from desktop_app.widgets.controls import Button
from desktop_app.widgets.dialogs import ask_weights
from desktop_app.widgets.empty_state import EmptyState
from desktop_app.widgets.job_bar import JobBar
from desktop_app.widgets.layout import row
from desktop_app.widgets.report_buttons import ReportButtons
from engine.errors import MissingWeightsError, VoxlensError

if TYPE_CHECKING:
    from desktop_app.pages.evaluate.results_pane import ResultsPane
    from engine.confounds.embedding_map import EmbeddingMap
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
        self._steps = Steps(self.job)
        self.clips = ClipPlayer(self)
        self.form = EvaluationForm(workspace.settings, self._evaluate)
        self.form.hide()
        self.link = StudyLink(workspace.open_study, self._steps, partial(self.banner.tell, "info"))
        self.demo = Button("Try the demo", self.run_demo, "play", "primary")
        welcome = EmptyState(
            self.icon,
            "See what a model really hears",
            "The demo tests a model on a small cohort of synthetic voices with a planted confound. "
            "It needs no microphone and no data.\n\nFor your own cohort, drop a CSV or Excel table "
            "here, with a row for each recording: its file, its speaker and what to predict. "
            "A table with no audio is audited: demographics alone, or anyone’s scores.",
            self.demo,
            Button("Open a table…", self.choose_file),
        )
        self._waiting = EmptyState(
            "format-list-checks",
            "No result yet",
            "Choose what to do, what to predict and which confounds to rule out, "
            "then press the button below them.",
        )
        self._stage = QStackedWidget()
        self._stage.addWidget(welcome)
        self._stage.addWidget(self._waiting)
        self.report = ReportButtons(workspace.settings, self._steps, self.banner, "Ctrl+S")
        body = row(self.form, self._stage, grow=self._stage)
        open_table = Button("Open…", self.choose_file, "folder-open-outline")
        self.arrange([self.report, self.link.button, open_table], body, JobBar(self.job), grow=body)
        self.job.running_changed.connect(self._enable_actions)
        self._steps.started.connect(self.banner.hide)
        self.clips.failed.connect(self.banner.show_error)
        self.job.failed.connect(self._show_error)
        self.link.described.connect(self._show_table)
        self.link.noted.connect(self.form.show_note)
        self.link.lost.connect(self._start_over)
        self._enable_actions()

    def open(self, path: Path) -> None:
        self._steps.start(
            f"Reading {path.name}", partial(tasks.summarise_table, path), self._show_file
        )

    def run_demo(self) -> None:
        self._steps.start("Starting the demo", tasks.run_demo, self._show_demo)

    def showEvent(self, event: QShowEvent) -> None:
        self.link.catch_up()

    def shut_down(self) -> None:
        self.clips.stop()

    def _start_over(self) -> None:
        self.job.cancel()
        self.job.shut_down()
        self.table = None
        self.form.hide()
        self.banner.hide()
        self.subtitle.setText(self.purpose)
        self._clear_results()
        self._stage.setCurrentIndex(0)

    def _show_file(self, outcome: tuple[Path, TableSummary, list[str]]) -> None:
        self.link.leave()
        self._show_table(outcome)

    def _show_table(self, outcome: tuple[Path, TableSummary, list[str]]) -> None:
        self.table, summary, recipes = outcome
        self.subtitle.setText(f"{self.table.name}  ·  {summary.rows:,} rows")
        self.form.offer(summary, recipes)
        self.form.show()
        self._clear_results()

    def _evaluate(self) -> None:
        assert self.table
        try:
            task = partial(tasks.run_request, self.form.request(self.table))
        except VoxlensError as error:
            self.banner.show_error(error)
        else:
            self._steps.start("Starting", task, self._show_outcome)

    def _show_demo(self, outcome: tuple[tasks.Request, Results]) -> None:
        self.link.leave()
        self.table = None
        self.form.hide()
        self.subtitle.setText("The demo. Open a table to evaluate your own cohort.")
        self._show_outcome(outcome)

    def _show_outcome(self, outcome: tuple[tasks.Request, Results]) -> None:
        # Follow-ups repeat this request, whatever the form has been changed to since.
        self._request, results = outcome
        self._show_results(results)
        if self.link.study and self._request.table == self.link.study.folder:
            self.link.keep(results)

    def _show_results(self, results: Results, tab: str = "") -> None:
        from desktop_app.pages.evaluate.results_pane import ResultsPane

        self._clear_results()
        follow_ups = FollowUps(self._request.has_audio)
        self.results, self.pane = results, ResultsPane(results, follow_ups)
        follow_ups.remedies_wanted.connect(self._try_remedies)
        follow_ups.map_wanted.connect(self._draw_map)
        follow_ups.clip_wanted.connect(self.clips.play)
        self.report.offer(results, results.cohort, self._request.table)
        self._stage.setCurrentIndex(self._stage.addWidget(self.pane))
        self.pane.go_to(tab)
        self._enable_actions()

    def _clear_results(self) -> None:
        self.clips.stop()
        self._stage.setCurrentWidget(self._waiting)
        if self.pane:
            self._stage.removeWidget(self.pane)
            self.pane.deleteLater()
        self.results = self.pane = None
        self._enable_actions()

    def _try_remedies(self) -> None:
        request = self._request._replace(options=self._request.options | {"remedies": "all"})
        task = partial(tasks.run_request, request)
        self._steps.start("Trying the remedies", task, self._show_remedies)

    def _show_remedies(self, outcome: tuple[tasks.Request, Results]) -> None:
        assert self.results
        _, again = outcome
        results = replace(self.results, remedies=again.remedies, provenance=again.provenance)
        self._show_results(results, "Remedies")

    def _draw_map(self, within: dict[str, str]) -> None:
        task = partial(tasks.draw_map, self._request, within)
        self._steps.start("Starting the map", task, self._show_map)

    def _show_map(self, embedding_map: EmbeddingMap) -> None:
        assert self.results
        self._show_results(replace(self.results, embedding_map=embedding_map), "Map")

    def _show_error(self, error: Exception) -> None:
        remedies: Remedies = {}
        if isinstance(error, MissingWeightsError):
            remedies = {"Use a weights file…": self._add_weights}
        self.banner.show_error(error, remedies)

    def _add_weights(self) -> None:
        if path := ask_weights(self, self.workspace.settings):
            self._steps.start(
                "Adding the weights", partial(tasks.get_weights, path), self._weights_added
            )

    def _weights_added(self, _: None) -> None:
        self.banner.tell("good", "The weights are in place. Run the evaluation again.")

    def _enable_actions(self) -> None:
        idle = not self.job.running
        for control in (self.form, self.demo, self.report, self.link.button):
            control.setEnabled(idle)
        self.report.setVisible(self.results is not None)
        if self.pane:
            self.pane.follow_ups.allow(idle)
