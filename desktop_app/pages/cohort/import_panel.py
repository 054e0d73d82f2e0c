"""An import before it is made: the choices on the left, and what comes of them on the right."""

from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from desktop_app.jobs.job import ProcessJob
from desktop_app.jobs.refresh import Refresh
from desktop_app.jobs.study_tasks import on_study
from desktop_app.pages.cohort.import_form import ImportForm
from desktop_app.pages.cohort.import_outlook import Outlook, foresee
from desktop_app.state.workspace import Workspace
from desktop_app.widgets.banner import Banner
from desktop_app.widgets.controls import Button, ElidedLabel, Label
from desktop_app.widgets.layout import Card, column, row
from desktop_app.widgets.text_table import TextTable

INVITATION = (
    "Add a folder of recordings, a spreadsheet, or both, or drop them here. The spreadsheet has a "
    "row for each participant, visit or recording. Nothing is imported until you have checked it."
)


class ImportPanel(QWidget):
    confirmed = Signal(object)
    closed = Signal()

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._open_study = workspace.open_study
        self.outlook = Outlook()
        self.form = ImportForm(workspace.settings)
        self.summary = ElidedLabel(role="heading")
        self._state = Label(role="muted")
        self.banner = Banner(dismissible=False)
        self.table = TextTable("What will be imported")
        self._confirm = Button("Import", self._accept, "import", "primary", "Ctrl+Return")
        top = row(self.summary, self._state, grow=self.summary)
        promise = ElidedLabel("The original files are never changed.", "muted")
        foot = row(promise, Button("Cancel", self.reset), self._confirm, grow=promise)
        preview = Card(column(top, self.banner, self.table, foot, grow=self.table))
        self.setLayout(row(self.form, preview, grow=preview))
        self._looking = Refresh(ProcessJob(self), "Reading")
        self._looking.ready.connect(self._show)
        self._looking.job.failed.connect(self.banner.show_error)
        self._looking.job.running_changed.connect(self._show_state)
        self.form.changed.connect(self.look_again)
        self._show(Outlook())

    def reset(self) -> None:
        self.form.clear()
        self._looking.job.shut_down()
        self.closed.emit()

    def look_again(self) -> None:
        study, choices = self._open_study.study, self.form.choices
        if not choices.sources:
            self._looking.job.cancel()
            self._show(Outlook())
            return
        task = on_study(study, foresee, choices) if study else partial(foresee, None, choices)
        self._looking.request(task)
        self._confirm.setEnabled(False)

    def _show(self, outlook: Outlook) -> None:
        self.outlook = outlook
        self.form.show_outlook(outlook)
        self.summary.setText(outlook.summary or "Nothing to import yet")
        self.table.show_rows(outlook.headings, outlook.rows)
        if outlook.warning:
            self.banner.tell("warning", outlook.warning)
        elif outlook.rows:
            self.banner.hide()
        else:
            self.banner.tell("info", INVITATION)
        words = "Import" if self._open_study.study else "Create a study and import…"
        self._confirm.become(words, "import", "primary")
        self._confirm.setEnabled(outlook.preview is not None)

    def _show_state(self, looking: bool) -> None:
        self._state.setText("Reading…" if looking else "")

    def _accept(self) -> None:
        self.confirmed.emit(self.outlook.preview)
