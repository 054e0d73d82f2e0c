"""The views of a study.

This module needs the engine, so it is imported with the first study and not at start-up.
"""

from PySide6.QtWidgets import QTabWidget

from desktop_app.pages.cohort.conflicts_tab import ConflictsTab
from desktop_app.pages.cohort.demographics_tab import DemographicsTab
from desktop_app.pages.cohort.outputs_tab import OutputsTab
from desktop_app.pages.cohort.participants_tab import ParticipantsTab
from desktop_app.pages.cohort.recordings_tab import RecordingsTab
from desktop_app.pages.cohort.snapshot import Person
from desktop_app.pages.cohort.voices_tab import VoicesTab
from desktop_app.pages.cohort.work import StudyWork
from desktop_app.state.settings import Settings
from desktop_app.widgets.layout import Card, column
from desktop_app.widgets.text_table import TextTable


class StudyTabs(Card):
    def __init__(self, work: StudyWork, settings: Settings) -> None:
        self._work = work
        self.recordings, self.participants = RecordingsTab(work), ParticipantsTab(work)
        self.demographics, self.conflicts = DemographicsTab(work), ConflictsTab(work)
        self.outputs, self.report = OutputsTab(work, settings), TextTable("Report")
        self.voices = VoicesTab(work)
        self.tabs = QTabWidget()
        self.tabs.setAccessibleName("Views of the study")
        for view, title in (
            (self.recordings, "Recordings"),
            (self.participants, "Participants"),
            (self.voices, "Voices"),
            (self.demographics, "Demographics"),
            (self.outputs, "Models and results"),
            (self.conflicts, "Conflicts"),
            (self.report, "Report"),
        ):
            self.tabs.addTab(view, title)
        super().__init__(column(self.tabs), margin=8)
        self.participants.table.chosen.connect(self._list_recordings_of)
        work.report_wanted.connect(lambda: self.tabs.setCurrentWidget(self.report))
        work.voices_found.connect(self.show_voices)
        work.cleared.connect(self._clear_filters)
        work.job.running_changed.connect(self._enable_editing)

    def show_study(self) -> None:
        work = self._work
        for view in (
            self.recordings,
            self.participants,
            self.voices,
            self.demographics,
            self.outputs,
            self.conflicts,
        ):
            view.show_study()
        if self.report.rows is not work.report:
            self.report.show_rows(("What", "Why"), work.report)
        for tab, title, count in (
            (self.voices, "Voices", 0 if work.open_study.rater else len(self.voices.shown)),
            (self.conflicts, "Conflicts", len(work.conflicts)),
            (self.report, "Report", len(work.report)),
        ):
            if not count and self.tabs.currentWidget() is tab:
                self.tabs.setCurrentWidget(self.recordings)
            self.tabs.setTabText(self.tabs.indexOf(tab), f"{title} ({count:,})")
            self.tabs.setTabVisible(self.tabs.indexOf(tab), bool(count))
        self._enable_editing()

    def take_keys(self) -> None:
        tables = (each for each in self.findChildren(TextTable) if each.isVisible())
        next(tables, self.tabs).setFocus()

    def show_voices(self) -> None:
        self.voices.start_over()
        if self.tabs.isTabVisible(self.tabs.indexOf(self.voices)):
            self.tabs.setCurrentWidget(self.voices)
            if self.isVisible():
                self.voices.table.setFocus()

    def _list_recordings_of(self, person: Person) -> None:
        self.recordings.filter.setText(f'speaker="{person.name}"')
        self.tabs.setCurrentWidget(self.recordings)
        self.recordings.table.setFocus()

    def _enable_editing(self) -> None:
        for view in (self.recordings, self.participants, self.voices, self.conflicts):
            view.set_editable(self._work.may_change)
        self.outputs.enable_saving()

    def _clear_filters(self) -> None:
        self.recordings.filter.clear()
        self.participants.filter.clear()
