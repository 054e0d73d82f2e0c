"""The study's visits so far, any of which can be continued."""

from PySide6.QtCore import Signal

from desktop_app.pages.protocol.tasks import Overview
from desktop_app.widgets.controls import Button, Label
from desktop_app.widgets.layout import STRETCH, Card, column, row
from desktop_app.widgets.text_table import TextTable

HEADINGS = ("Participant", "Visit", "Protocol", "Began", "State")


class VisitList(Card):
    continued = Signal(object)

    def __init__(self, export: Button) -> None:
        super().__init__()
        self._overview = Overview([], [], [])
        self.table = TextTable("Visits")
        self.table.setSelectionMode(TextTable.SelectionMode.SingleSelection)
        self._advice = Label(role="muted", wrap=True)
        self._continue = Button("Continue this visit", self._go_on)
        head, foot = Label("Visits in this study", "heading"), row(export, STRETCH, self._continue)
        self.fill(column(head, self._advice, self.table, foot, grow=self.table))
        self.table.activated.connect(self._go_on)
        self.show_overview(self._overview)

    def show_overview(self, overview: Overview) -> None:
        self._overview, rows = overview, []
        for visit, summary in overview.visits:
            run, began = visit.run, f"{visit.run.consent.given.astimezone():%Y-%m-%d %H:%M}"
            rows.append([run.participant, run.visit, run.protocol, began, summary.headline])
        place = max(self.table.currentIndex().row(), 0)
        self.table.show_rows(HEADINGS, rows)
        self.table.selectRow(min(place, len(rows) - 1))
        self.table.setEnabled(bool(rows))
        self._continue.setEnabled(bool(rows))
        self._advice.setText(
            "A visit that was interrupted goes on where it stopped."
            if rows
            else "None yet. Enter the first participant’s code, and ask for their consent."
        )

    def _go_on(self) -> None:
        if (place := self.table.currentIndex().row()) >= 0:
            self.continued.emit(self._overview.visits[place][0])
