"""Every encoder and transcriber, and getting one onto this machine."""

from __future__ import annotations

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QTableView, QWidget

from desktop_app.jobs import model_tasks
from desktop_app.jobs.job import Job, ProcessJob
from desktop_app.jobs.refresh import Refresh
from desktop_app.jobs.steps import Steps
from desktop_app.pages.models.pack_buttons import PackButtons
from desktop_app.state.settings import Settings
from desktop_app.widgets.banner import Banner
from desktop_app.widgets.controls import Button, Label
from desktop_app.widgets.dialogs import ask_folder, ask_weights
from desktop_app.widgets.layout import column, row
from desktop_app.widgets.text_table import TextTable
from desktop_app.wording import NO_VALUE

if TYPE_CHECKING:
    from engine.workflows.weights import WeightsEntry

HEADINGS = ("Name", "Kind", "Size", "Licence", "State", "What it is")
LEAD = (
    "An encoder turns speech into the numbers that a model learns from, and a transcriber into "
    "words. You need another only when a recipe, a model or a transcript asks for it."
)


class WeightsTab(QWidget):
    added = Signal()

    def __init__(self, settings: Settings, banner: Banner) -> None:
        super().__init__()
        self._settings, self._banner = settings, banner
        self._entries: list[WeightsEntry] = []
        self.job = ProcessJob(self)
        self._steps = Steps(self.job)
        self.packs = PackButtons(settings, banner, self._steps)
        self._listing = Refresh(Job(self), "Looking for weights")
        self.table = TextTable("Encoders and transcribers")
        self.table.setSelectionMode(QTableView.SelectionMode.SingleSelection)
        self.advice = Label(role="muted", wrap=True)
        self._about = Label(wrap=True)
        self._get = Button("Download", partial(self._start, None), "download")
        self._file = Button("Use a file…", self._choose_file, "file-outline")
        self._folder = Button("Use a folder…", self._choose_folder, "folder-outline")
        tools = row(self.advice, self._file, self._folder, self._get, grow=self.advice)
        foot = column(self._about, tools, self.packs)
        foot.setContentsMargins(8, 0, 8, 4)
        lead = Label(LEAD, "muted", wrap=True)
        lead.setContentsMargins(8, 8, 8, 0)
        self.setLayout(column(lead, self.table, foot, grow=self.table))
        self.table.selectionModel().currentChanged.connect(self._enable)
        self._listing.ready.connect(self._show_entries)
        self.job.running_changed.connect(self._enable)
        self._steps.started.connect(banner.hide)
        # The buttons are about to be disabled, perhaps behind a dialog, and would lose the keys.
        self._steps.started.connect(self.table.setFocus)
        self.job.succeeded.connect(self._got)
        for job in (self.job, self._listing.job):
            job.failed.connect(banner.show_error)
        self._enable()

    @property
    def current(self) -> WeightsEntry | None:
        place = self.table.currentIndex().row()
        return self._entries[place] if place >= 0 else None

    def showEvent(self, event: QShowEvent) -> None:
        self._listing.request(model_tasks.list_weights)

    def _show_entries(self, entries: list[WeightsEntry]) -> None:
        place = max(0, self.table.currentIndex().row())
        self._entries = self.packs.entries = entries
        self.table.show_rows(HEADINGS, [_row(each) for each in entries])
        self.table.selectRow(min(place, len(entries) - 1))

    def _enable(self) -> None:
        entry, idle = self.current, not self.job.running
        self.advice.setText(_advice(entry) if entry else "Looking for weights…")
        self._about.setText(f"{entry.name}: {entry.description}." if entry else "")
        self._get.become(
            "Prepare" if entry and entry.state == "downloaded" else "Download", "download"
        )
        self._get.setEnabled(idle and bool(entry and entry.can_get))
        for button in (self._file, self._folder):
            button.setEnabled(idle and bool(entry and entry.can_add))

    def _choose_file(self) -> None:
        if path := ask_weights(self, self._settings):
            self._start(path)

    def _choose_folder(self) -> None:
        if path := ask_folder(self, "Choose the weights’ folder", self._settings.last_folder):
            self._start(path)

    def _start(self, local: Path | None) -> None:
        if entry := self.current:
            task = partial(model_tasks.get_weights, entry.name, local)
            done = f"{entry.name} is ready."
            self._steps.start(
                f"Getting {entry.name}", task, lambda _: self._banner.tell("good", done)
            )

    def _got(self) -> None:
        self.job.shut_down()  # Its worker holds the network that it converted.
        self._listing.request(model_tasks.list_weights)
        self.added.emit()


def _row(entry: WeightsEntry) -> tuple[str, ...]:
    state = f"{'✓ ' * entry.ready}{entry.state.capitalize()}"
    size = entry.size_text or NO_VALUE
    return entry.name, entry.kind.capitalize(), size, entry.licence, state, entry.description


def _advice(entry: WeightsEntry) -> str:
    if entry.ready:
        return f"{entry.name} is ready, and needs no network."
    if not entry.can_get:
        return entry.needs
    if entry.needs:
        return (
            f"Download {entry.name} from its publisher, or use a copy that was fetched elsewhere."
        )
    return f"{entry.name} is on this machine. It is prepared at its first use, or now."
