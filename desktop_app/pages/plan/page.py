"""The Plan page."""

from __future__ import annotations

from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QMenu, QMessageBox, QStackedWidget

from desktop_app.jobs.job import Job, ProcessJob
from desktop_app.jobs.steps import Steps
from desktop_app.pages.page import Page
from desktop_app.pages.plan import sheet_files
from desktop_app.pages.plan.sheet import BLANK, Sheet
from desktop_app.state.workspace import Workspace
from desktop_app.widgets.banner import Banner
from desktop_app.widgets.controls import Button, menu_button
from desktop_app.widgets.dialogs import ask_new_file
from desktop_app.widgets.empty_state import EmptyState
from desktop_app.widgets.job_bar import JobBar
from desktop_app.widgets.layout import order_tabbing
from desktop_app.widgets.report_buttons import ReportButtons
from engine.errors import VoxlensError
from engine.suffixes import TABLE_SUFFIXES

if TYPE_CHECKING:
    from desktop_app.pages.plan.desk import Desk
    from engine.reports.results import Results

Answer = QMessageBox.StandardButton


class PlanPage(Page):
    title = "Plan"
    icon = "account-group-outline"
    purpose = "See what a cohort’s groups would give away, before the first recording"
    suffixes = TABLE_SUFFIXES
    begun = Signal()

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.desk: Desk | None = None
        """Built with the first plan, to keep start-up quick."""
        self.reading, self.writing = Steps(Job(self)), Steps(ProcessJob(self))
        self.reading.job.prepare_views(
            "desktop_app.pages.plan.desk", build=lambda: self._built_desk
        )
        self.notice = Banner(dismissible=False)
        self._stage = QStackedWidget()
        self._stage.addWidget(
            EmptyState(
                self.icon,
                "Plan a cohort that a model cannot cheat on",
                "List the groups that you mean to recruit, with each one’s size and share of "
                "cases. Voxlens shows how well a model would score just by recognising the "
                "group, whom to recruit next, and how many people you need.\n\n"
                "To start from a cohort that you already have, open its table on the Evaluate "
                "page, and press “Plan the next cohort” under the verdict.",
                Button("Start from the example", self._start_example, "play", "primary"),
                Button("Open a plan…", self.choose_file),
                Button("Start blank", self._start_blank),
            )
        )
        self.report = ReportButtons(workspace.settings, self.writing, self.banner, "Ctrl+Shift+S")
        self._save = Button("Save plan…", self._save_plan, "content-save-outline", keys="Ctrl+S")
        self.starts = QMenu(self)
        self.starts.addAction("A &blank plan", self._start_blank)
        self.starts.addAction("The illustrative &example", self._start_example)
        self._new = menu_button("New", "file-outline", self.starts)
        open_plan = Button("Open…", self.choose_file, "folder-open-outline")
        bars = (JobBar(steps.job) for steps in (self.reading, self.writing))
        actions = [self.report, self._save, self._new, open_plan]
        self.arrange([*actions], self.notice, self._stage, *bars, grow=self._stage)
        for steps in (self.reading, self.writing):
            steps.started.connect(self.banner.hide)
            steps.job.failed.connect(self.banner.show_error)
            steps.job.running_changed.connect(self._show_state)
        workspace.plan_requested.connect(self._start_from_cohort)
        self._show_state()

    def open(self, path: Path) -> None:
        task = partial(sheet_files.read_sheet, path)
        self.reading.start(f"Reading {path.name}", task, partial(self._begin, path))

    def take_keys(self) -> None:
        if self.desk:
            self.desk.grid.setFocus()
        else:
            super().take_keys()

    def shut_down(self) -> None:
        if self.desk:
            self.desk.shut_down()

    def may_discard(self) -> bool:
        """Ask first, where there are unsaved edits."""
        if not self.desk:
            return True
        self.desk.grid.finish_typing()
        if self.desk.grid.cells.history.isClean():
            return True
        self.workspace.attention_requested.emit(self.title)
        answer = QMessageBox.question(
            self,
            "Unsaved plan",
            "The plan has changes that are not saved. Save them?",
            Answer.Save | Answer.Discard | Answer.Cancel,
            Answer.Save,
        )
        return self._save_plan() if answer == Answer.Save else answer == Answer.Discard

    def _start_example(self) -> None:
        begin = partial(self._begin, None)
        self.reading.start("Opening the example", sheet_files.read_example, begin)

    def _start_from_cohort(self, results: Results) -> None:
        self.workspace.attention_requested.emit(self.title)
        task = partial(sheet_files.read_census, results)
        self.reading.start("Counting the groups", task, partial(self._begin, None))

    def _start_blank(self) -> None:
        self.reading.job.cancel()
        self._begin(None, BLANK)

    def _begin(self, path: Path | None, sheet: Sheet) -> None:
        if self.may_discard():
            self.desk = self._built_desk
            self._stage.setCurrentWidget(self.desk)
            self.desk.start_from(sheet, path)
            self.desk.grid.go_to(0, 0)
            self.banner.hide()
            self._show_state()
            self.begun.emit()

    @cached_property
    def _built_desk(self) -> Desk:
        from desktop_app.pages.plan.desk import Desk

        desk = Desk()
        self._stage.addWidget(desk)
        order_tabbing(self)
        desk.changed.connect(self._show_state)
        desk.grid.refused.connect(self.banner.show_error)
        desk.grid.table_pasted.connect(self._read_pasted)
        return desk

    def _read_pasted(self, text: str) -> None:
        assert self.desk
        task = partial(sheet_files.read_pasted, text)
        self.reading.start("Reading what you pasted", task, self.desk.grid.cells.edit)

    def _save_plan(self) -> bool:
        assert self.desk
        sheet = self.desk.grid.finish_typing()
        name = f"{Path(self.desk.title).stem}.csv"
        if not (path := ask_new_file(self, self.workspace.settings, "Save the plan", name)):
            return False
        try:
            sheet_files.write_sheet(sheet, path)
        except VoxlensError as error:
            self.banner.show_error(error)
            return False
        self.desk.path = path
        self.desk.grid.cells.history.setClean()
        self.desk.refresh()
        self.banner.tell("good", f"Saved {path}.")
        return True

    def _show_state(self) -> None:
        for control in (self.report, self._save, self._new):
            control.setVisible(self.desk is not None)
        if not self.desk:
            return
        cells, forecast = self.desk.grid.cells, self.desk.forecast
        facts = [self.desk.title]
        if forecast:
            plan = forecast.results.plan
            facts.append(f"{plan.people:,.0f} people, {plan.prevalence:.1%} of them cases")
            self.report.offer(forecast.results, self.desk.title, self.desk.path)
        if not cells.history.isClean():
            facts.append("not saved")
        self.subtitle.setText("  ·  ".join(facts))
        self.report.setEnabled(forecast is not None and not self.writing.job.running)
        if not cells.sheet.notice:
            self.notice.hide()
        elif self.notice.message != cells.sheet.notice:
            self.notice.tell("info", cells.sheet.notice)
