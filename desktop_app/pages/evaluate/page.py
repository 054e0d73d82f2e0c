"""The Evaluate page."""

from __future__ import annotations

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from PySide6.QtGui import QShowEvent

from desktop_app.jobs import tasks
from desktop_app.jobs.job import ProcessJob
from desktop_app.jobs.steps import Steps
from desktop_app.pages.evaluate.briefing import Briefing
from desktop_app.pages.evaluate.clip_player import ClipPlayer
from desktop_app.pages.evaluate.form import EvaluationForm
from desktop_app.pages.evaluate.missing_weights import offer_weights
from desktop_app.pages.evaluate.stage import Stage
from desktop_app.pages.evaluate.study_link import StudyLink
from desktop_app.pages.page import Page
from desktop_app.state.workspace import Workspace
from desktop_app.widgets.controls import Button
from desktop_app.widgets.job_bar import JobBar
from desktop_app.widgets.layout import order_tabbing, row
from desktop_app.widgets.report_buttons import ReportButtons
from engine.errors import MissingWeightsError, UnclearPositiveError, VoxlensError
from engine.suffixes import TABLE_SUFFIXES

if TYPE_CHECKING:
    from desktop_app.pages.evaluate.results_pane import ResultsPane
    from engine.confounds.embedding_map import EmbeddingMap
    from engine.reports.results import Results
    from engine.workflows.describe import TableSummary

CHOOSE_POSITIVE = (
    "It is not evident which class high scores should stand for. Choose it under Positive class."
)


class EvaluatePage(Page):
    title = "Evaluate"
    icon = "chart-bell-curve-cumulative"
    purpose = "Find out whether a model hears the condition, or only who is speaking"
    suffixes = TABLE_SUFFIXES

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.table: Path | None = None
        self._asked: dict[str, Any] | None = None
        """The options of the evaluation under way."""
        self.job = ProcessJob(self)
        self.job.prepare_views(
            "desktop_app.pages.evaluate.results_pane", "desktop_app.pages.evaluate.comparison_pane"
        )
        self._steps = Steps(self.job)
        self.clips = ClipPlayer(self)
        self.form = EvaluationForm(workspace.settings, self._evaluate)
        self.form.hide()
        self.link = StudyLink(workspace.open_study, self._steps, partial(self.banner.tell, "info"))
        self.demo = Button("Try the demo", self.run_demo, "play", "primary")
        self.stage = Stage(
            self.icon, Briefing(self.form), self.demo, Button("Open a table…", self.choose_file)
        )
        self.report = ReportButtons(workspace.settings, self._steps, self.banner, "Ctrl+S")
        body = row(self.form, self.stage, grow=self.stage)
        open_table = Button("Open…", self.choose_file, "folder-open-outline")
        self.arrange([self.report, self.link.button, open_table], body, JobBar(self.job), grow=body)
        self.job.running_changed.connect(self._enable_actions)
        self._steps.started.connect(self.banner.hide)
        self.stage.changed.connect(self._follow_stage)
        self.clips.failed.connect(self.banner.show_error)
        self.job.failed.connect(self._show_error)
        self.link.described.connect(self._show_table)
        self.link.noted.connect(self.form.show_note)
        self.link.lost.connect(self._start_over)
        self._enable_actions()

    @property
    def results(self) -> Results | None:
        return self.stage.results

    @property
    def pane(self) -> ResultsPane | None:
        return self.stage.pane

    def open(self, path: Path) -> None:
        self._steps.start(
            f"Reading {path.name}", partial(tasks.summarise_table, path), self._show_file
        )

    def run_demo(self) -> None:
        self._asked = {}
        self._steps.start("Starting the demo", tasks.run_demo, self._show_demo)

    def showEvent(self, event: QShowEvent) -> None:
        self.link.catch_up()

    def take_keys(self) -> None:
        if self.pane:
            self.pane.tabs.setFocus()
        elif self.stage.ranking:
            self.stage.ranking.table.setFocus()
        elif self.job.running:  # Its outcome will want them.
            self.setFocus()
        else:
            super().take_keys()

    def shut_down(self) -> None:
        self.clips.stop()

    def _start_over(self) -> None:
        self.job.cancel()
        self.job.shut_down()
        self.table = None
        self.form.hide()
        self.banner.hide()
        self.subtitle.setText(self.purpose)
        self.stage.welcome()

    def _show_file(self, outcome: tuple[Path, TableSummary, list[str]]) -> None:
        self.link.leave()
        self._show_table(outcome)

    def _show_table(self, outcome: tuple[Path, TableSummary, list[str]]) -> None:
        self.table, summary, recipes = outcome
        self.subtitle.setText(f"{self.table.name}  ·  {summary.rows:,} rows")
        self.form.offer(summary, recipes)
        self.form.show()
        self.stage.clear()

    def _evaluate(self) -> None:
        assert self.table
        try:
            request = self.form.request(self.table)
        except VoxlensError as error:
            self.banner.show_error(error)
        else:
            self._asked = request.options
            self._steps.start("Starting", partial(tasks.run_request, request), self._show_outcome)

    def _show_demo(self, outcome: tuple[tasks.Request, Results]) -> None:
        self.link.leave()
        self.table = None
        self.form.hide()
        self.subtitle.setText("The demo. Open a table to evaluate your own cohort.")
        self._show_outcome(outcome)

    def _show_outcome(self, outcome: tuple[tasks.Request, Results]) -> None:
        # Follow-ups repeat this request, whatever the form has been changed to since.
        self._request, results = outcome
        self._asked = None
        self.stage.show_results(results, self._request.has_audio)
        if self.link.study and self._request.table == self.link.study.folder:
            self.link.keep(results)

    def _follow_stage(self) -> None:
        self.clips.stop()
        if self.pane:
            self.pane.follow_ups.remedies_wanted.connect(self._try_remedies)
            self.pane.follow_ups.plan_wanted.connect(self._plan_next_cohort)
            self.pane.follow_ups.map_wanted.connect(self._draw_map)
            self.pane.follow_ups.clip_wanted.connect(self.clips.play)
        if self.results:
            self.report.offer(self.results, self.results.cohort, *self._request.sources)
        self._enable_actions()
        order_tabbing(self)

    def _follow_up(self, **options: object) -> tasks.Request:
        if recipe := self.stage.note_asker():
            options["only"] = recipe
        return self._request._replace(options=self._request.options | options)

    def _try_remedies(self) -> None:
        task = partial(tasks.run_request, self._follow_up(remedies="all"))
        self._steps.start("Trying the remedies", task, self._show_remedies)

    def _show_remedies(self, outcome: tuple[tasks.Request, Results]) -> None:
        _, again = outcome
        self.stage.amend("Remedies", remedies=again.remedies, provenance=again.provenance)

    def _plan_next_cohort(self) -> None:
        self.workspace.plan_requested.emit(self.results)

    def _draw_map(self, within: dict[str, str]) -> None:
        task = partial(tasks.draw_map, self._follow_up(), within)
        self._steps.start("Starting the map", task, self._show_map)

    def _show_map(self, embedding_map: EmbeddingMap) -> None:
        self.stage.amend("Map", embedding_map=embedding_map)

    def _show_error(self, error: Exception) -> None:
        asked, self._asked = self._asked, None
        if isinstance(error, MissingWeightsError) and asked is not None:
            offer_weights(self, self._steps, error, asked)
        elif isinstance(error, UnclearPositiveError):
            self.banner.show_error(VoxlensError(CHOOSE_POSITIVE))
            self.form.positive.setFocus()
        else:
            self.banner.show_error(error)

    def _enable_actions(self) -> None:
        idle = not self.job.running
        for control in (self.form, self.demo, self.report, self.link.button):
            control.setEnabled(idle)
        self.report.setVisible(self.results is not None)
        if self.pane:
            self.pane.follow_ups.allow(idle)
