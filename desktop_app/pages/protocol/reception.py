"""What the page shows between visits: who is next, who has been, and the study's tables."""

from functools import partial
from pathlib import Path

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from desktop_app.jobs.job import Job, ProcessJob
from desktop_app.jobs.refresh import Refresh
from desktop_app.jobs.study_tasks import on_study
from desktop_app.pages.protocol import tasks
from desktop_app.pages.protocol.setup_form import SetupForm
from desktop_app.pages.protocol.visit_list import VisitList
from desktop_app.state.workspace import Workspace
from desktop_app.widgets.banner import Banner
from desktop_app.widgets.controls import Button
from desktop_app.widgets.dialogs import ask_new_file, open_outside
from desktop_app.widgets.job_bar import JobBar
from desktop_app.widgets.layout import column, row


class Reception(QWidget):
    def __init__(self, workspace: Workspace, banner: Banner) -> None:
        super().__init__()
        self._workspace, self._banner = workspace, banner
        self._export = Button("Export tidy tables…", self._choose_folder, "table-arrow-right")
        self.form, self.visits = SetupForm(workspace), VisitList(self._export)
        self.exporting = ProcessJob(self)
        self._reading = Refresh(Job(self), "Reading the visits")
        self._reading.job.prepare_views(
            "desktop_app.pages.protocol.consent", "desktop_app.pages.protocol.visit_view"
        )
        body = row(self.form, self.visits, grow=self.visits)
        self.setLayout(column(body, JobBar(self.exporting), grow=body))
        for signal in (self.form.failed, self.exporting.failed, self._reading.job.failed):
            signal.connect(banner.show_error)
        self.form.copied.connect(self._tell_of_copy)
        self._reading.ready.connect(self._show_overview)
        self.exporting.succeeded.connect(self._tell_of_export)
        workspace.open_study.cohort_changed.connect(self.read)
        workspace.open_study.replaced.connect(self.read)
        self.clear()

    def showEvent(self, event: QShowEvent) -> None:
        self.form.reload()
        self.read()

    def read(self) -> None:
        if self.isVisible() and (study := self._workspace.open_study.study):
            self._reading.request(on_study(study, tasks.read_overview))

    def clear(self) -> None:
        """Of everything that belongs to a study."""
        self._reading.job.cancel()
        self.exporting.cancel()
        self.form.clear()
        self._show_overview(tasks.Overview([], [], []))

    def _show_overview(self, overview: tasks.Overview) -> None:
        self.form.show_overview(overview)
        self.visits.show_overview(overview)
        self._export.setEnabled(bool(overview.visits))

    def _choose_folder(self) -> None:
        study, title = self._workspace.open_study.study, "Name a folder for the tables"
        if study and (
            out := ask_new_file(self, self._workspace.settings, title, f"{study.name} tables")
        ):
            self._out = out
            task = on_study(study, tasks.export_tables, out, self._workspace.models.source)
            self.exporting.start("Scoring the takes", task)

    def _tell_of_export(self, notes: list[str]) -> None:
        self.exporting.shut_down()  # Its worker holds the model.
        words = " ".join([f"Saved the tables by window, step and marker in {self._out}.", *notes])
        offer = {"Open the folder": partial(open_outside, self._out)}
        self._banner.tell("warning" if notes else "good", words, offer)

    def _tell_of_copy(self, path: Path) -> None:
        words = f"Saved {path}. Edit it in a text editor, then choose “Use a file…”."
        self._banner.tell("good", words, {"Open it": partial(open_outside, path)})
