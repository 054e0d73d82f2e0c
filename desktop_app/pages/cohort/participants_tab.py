"""The table of participants."""

from desktop_app.pages.cohort.fields import participant_fields
from desktop_app.pages.cohort.table_tab import TableTab
from desktop_app.pages.cohort.withdrawal import WithdrawalDialog
from desktop_app.pages.cohort.work import StudyWork
from desktop_app.widgets.controls import Button
from engine.study.store.people import Scope


class ParticipantsTab(TableTab):
    def __init__(self, work: StudyWork) -> None:
        self._work = work
        self._withdraw = Button("Withdraw…", self._begin_withdrawal, "account-remove-outline")
        super().__init__(Scope.PARTICIPANT, work, [self._withdraw])

    def show_study(self) -> None:
        snapshot = self._work.snapshot
        self.table.show_records(snapshot.people, participant_fields(snapshot.columns))

    def show_state(self) -> None:
        super().show_state()
        self._withdraw.setEnabled(self.table.content.editable and len(self.table.selected) == 1)

    def describe(self) -> str:
        return f"Enter lists a participant’s recordings. {super().describe()}"

    def _begin_withdrawal(self) -> None:
        WithdrawalDialog(self, self._work.open_study, self.table.selected[0].name).open()
