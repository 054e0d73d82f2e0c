"""The Cohort page."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QStackedWidget, QWidget

from desktop_app.pages.cohort.notices import Notices
from desktop_app.pages.cohort.work import StudyWork
from desktop_app.pages.page import Page
from desktop_app.state.workspace import Workspace
from desktop_app.widgets.controls import Button
from desktop_app.widgets.dialogs import ask_folder, ask_new_file
from desktop_app.widgets.empty_state import EmptyState
from desktop_app.widgets.job_bar import JobBar
from desktop_app.widgets.layout import order_tabbing
from engine.phrases import counted

if TYPE_CHECKING:
    from desktop_app.pages.cohort.import_panel import ImportPanel
    from desktop_app.pages.cohort.tabs import StudyTabs
    from engine.study.importing.preview import ImportPreview

READ_ONLY = "This study is open for reading only, so nothing can be imported into it."


class CohortPage(Page):
    title = "Cohort"
    icon = "table-account"
    purpose = "Keep a study’s participants and recordings in order"

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._open_study = open_study = workspace.open_study
        self.work = work = StudyWork(open_study, self.banner, self)
        self.views: StudyTabs | None = None
        self.importing: ImportPanel | None = None
        self._previewing = self._turns_edited = False
        self._no_study = EmptyState(
            self.icon,
            "Start with a study",
            "A study is one folder that holds your participants, their recordings, annotations and "
            "results. Every change is saved as you make it.\n\n"
            "Bring a folder of recordings and a spreadsheet, or drop them here.",
            Button("Import recordings…", self.begin_import, "import", "primary", "Ctrl+I"),
            Button("New study…", partial(open_study.creation_requested.emit, None), "plus"),
            Button("Open a study…", open_study.opening_requested.emit),
        )
        self._first_import = Button("Import…", self.begin_import, "import", "primary")
        self._no_recordings = EmptyState(
            "import",
            "Bring in your recordings",
            "Import a folder of recordings and a spreadsheet that describes them, or drop them "
            "here. You will see how they are understood before anything is copied.",
            self._first_import,
        )
        self._stage = QStackedWidget()
        self._stage.addWidget(self._no_study)
        self._stage.addWidget(self._no_recordings)
        self._reading = QWidget()
        self._stage.addWidget(self._reading)
        self.notices = Notices(work, self._find_audio, self._show_conflicts, self._show_voices)
        self._actions = [
            Button("Import…", self.begin_import, "import", keys="Ctrl+I"),
            Button(
                "Remove interviewer…", self._ask_interviewer, "account-voice-off", keys="Ctrl+R"
            ),
            Button("Merge…", self._merge, "call-merge"),
            Button("Export…", self._ask_export, "export-variant"),
            Button("Evaluate", open_study.evaluation_requested.emit, "play", "primary"),
        ]
        bars = JobBar(work.job), JobBar(work.checking)
        self.arrange([*self._actions], self.notices, self._stage, *bars, grow=self._stage)

        work.reading.job.prepare_views(
            "desktop_app.pages.cohort.tabs",
            "desktop_app.pages.cohort.import_panel",
            build=self._build_views,
        )
        work.changed.connect(self._show_study)
        work.cleared.connect(self._abandon_import)
        for job in (work.job, work.checking):
            job.running_changed.connect(self._show_state)
        open_study.rater_changed.connect(self._show_study)
        open_study.layer_changed.connect(self._note_edit)
        self._show_state()

    def begin_import(self, paths: Sequence[Path] = ()) -> None:
        from desktop_app.pages.cohort.import_panel import ImportPanel

        if (study := self._open_study.study) and not self.work.may_change:
            busy = "Wait for the work below to finish, or cancel it, then import."
            self.banner.tell("warning", busy if study.writable else READ_ONLY)
            return
        if not self.importing:
            self.importing = ImportPanel(self.workspace)
            self.importing.confirmed.connect(self._import)
            self.importing.closed.connect(partial(self._preview, False))
            self._add(self.importing)
        self.banner.hide()
        self.importing.form.add(paths)
        self._preview(True)

    def showEvent(self, event: QShowEvent) -> None:
        if self._turns_edited:
            self._turns_edited = False
            self.work.renew_survey()

    def take_keys(self) -> None:
        if self.views and self.views.isVisible():
            self.views.take_keys()
        else:
            super().take_keys()

    def shut_down(self) -> None:
        if typing := self.focusWidget():
            typing.clearFocus()  # This saves a cell that is still being edited.

    def _note_edit(self) -> None:
        self._turns_edited = not self.isVisible()
        if self.isVisible():
            self.work.renew_survey()

    def _add(self, view: QWidget) -> None:
        self._stage.addWidget(view)
        order_tabbing(self)

    def _preview(self, previewing: bool) -> None:
        self._previewing = previewing
        self._show_state()

    def _abandon_import(self) -> None:
        if self.importing:
            self.importing.reset()

    def _import(self, preview: ImportPreview) -> None:
        if self._open_study.study:
            self._abandon_import()
            self.work.bring_in(preview)
        else:
            self._open_study.creation_requested.emit(partial(self._import, preview))

    def _build_views(self) -> None:
        from desktop_app.pages.cohort.tabs import StudyTabs

        self.views = StudyTabs(self.work, self.workspace.settings)
        self._add(self.views)

    def _show_study(self) -> None:
        if self.views:
            self.views.show_study()
        self._show_state()

    def _show_state(self) -> None:
        work, study = self.work, self._open_study.study
        self._stage.setCurrentWidget(self._due_view())
        self.subtitle.setText(self._summary() if study else self.purpose)
        self.notices.show_study()
        if self._previewing:
            self.notices.hide()
        # An export and an evaluation both show other people's labels.
        sighted = bool(work.snapshot.recordings) and not (
            self._open_study.rater or work.job.running
        )
        allowed = (work.may_change, work.may_change and sighted, work.may_change, sighted, sighted)
        for button, enabled in zip(self._actions, allowed, strict=True):
            button.setVisible(study is not None and not self._previewing)
            button.setEnabled(enabled)
        self._first_import.setEnabled(work.may_change)

    def _due_view(self) -> QWidget:
        if self._previewing and self.importing:
            return self.importing
        if not self._open_study.study:
            return self._no_study
        if self.views and self.work.snapshot.people:
            return self.views
        busy = self.work.reading.job.running or self.work.job.running
        return self._reading if busy else self._no_recordings

    def _summary(self) -> str:
        study, snapshot = self._open_study.study, self.work.snapshot
        assert study
        parts = [study.name]
        if snapshot.people:
            minutes = sum(each.duration for each in snapshot.recordings) / 60
            parts += [
                counted(len(snapshot.people), "participant"),
                counted(len(snapshot.recordings), "recording"),
                f"{minutes:.1f} min" if minutes < 90 else f"{minutes / 60:,.1f} h",
            ]
        return "  ·  ".join(parts + ["read-only"] * (not study.writable))

    def _show_conflicts(self) -> None:
        assert self.views
        self.views.tabs.setCurrentWidget(self.views.conflicts)
        self.views.conflicts.table.setFocus()

    def _show_voices(self) -> None:
        assert self.views
        self.views.show_voices()

    def _ask_interviewer(self) -> None:
        from desktop_app.pages.cohort.questions import ask_to_remove_interviewer

        assert self.views
        shown = [each.id for each in self.views.recordings.table.content.shown]
        ask_to_remove_interviewer(self, self.work, shown)

    def _find_audio(self) -> None:
        title = "Choose a folder to search. The files may have been renamed"
        if folder := ask_folder(self, title, self.workspace.settings.last_folder):
            self.work.find_audio(folder)

    def _merge(self) -> None:
        title = "Choose the study to merge into this one. It is only read"
        if folder := ask_folder(self, title, self.workspace.settings.last_folder):
            self.work.merge(folder)

    def _ask_export(self) -> None:
        from desktop_app.pages.cohort.questions import ask_what_to_export

        ask_what_to_export(self, self._export)

    def _export(self, annotations: str | None, audio: bool) -> None:
        title = "Name the export, which will be a folder"
        if out := ask_new_file(self, self.workspace.settings, title, "Study export"):
            self.work.export(out, annotations, audio)
