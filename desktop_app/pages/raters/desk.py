"""Working through the segments that are still to be settled."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QMenu, QWidget

from desktop_app.pages.raters.case_list import CaseList
from desktop_app.pages.raters.detail import Detail
from desktop_app.state.open_study import OpenStudy
from desktop_app.widgets.controls import Button, Choice
from desktop_app.widgets.layout import column, order_tabbing, panel, row
from desktop_app.widgets.question import ask_name
from engine.annotations.disagreements import Batch, Case, Outcome, compromise
from engine.annotations.tiers import Segment
from engine.phrases import counted
from engine.reports.agreement import Agreement
from engine.reports.sections.agreement import settling_text
from engine.workflows.annotation.settling import after_decision, batch_decisions, settling_edits

LIST_WIDTH = 450
MOST_IN_MENU = 20
SHOWN: dict[str, Callable[[Case], bool]] = {
    "Disagreements to settle": lambda case: case.disputed and not case.settled,
    "Everything unsettled": lambda case: not case.settled,
    "Settled": lambda case: case.settled,
}
BATCHES = {
    Batch.AGREED: ("Settle agreed", "Everyone who rated it gave the same label and boundaries."),
    Batch.MAJORITY: ("By majority", "Over half of those who rated it say the same."),
    Batch.SINGLE: ("Rated once", "Only one rater has judged it. Take their word."),
}


class Desk(QWidget):
    progressed = Signal(str)

    def __init__(self, open_study: OpenStudy) -> None:
        super().__init__()
        self._open = open_study
        self.agreement: Agreement | None = None
        self.current = False
        """No decision is taken on what may have changed since it was read."""
        self.deciding = False
        """The edit being announced is one decision, which leaves the figures as they are."""
        self.detail = Detail(open_study, self._take, self._choose_label, self._reject, self._edit)
        keys: dict[int, Callable[[], object]] = {
            Qt.Key.Key_1 + place: partial(self._take, place) for place in range(9)
        }
        keys |= dict.fromkeys((Qt.Key.Key_0, Qt.Key.Key_Delete), self._reject)
        keys |= dict.fromkeys((Qt.Key.Key_Return, Qt.Key.Key_Enter), self._edit)
        keys |= {Qt.Key.Key_L: self._choose_label, Qt.Key.Key_Space: self.detail.toggle_playing}
        self.list = CaseList(keys)
        self.shown = Choice("Which segments to list")
        self.shown.offer([*SHOWN], next(iter(SHOWN)))
        self._batches = {batch: Button("", partial(self._settle_all, batch)) for batch in BATCHES}
        buttons = row(*self._batches.values(), gap=6)
        left = panel(column(self.shown, self.list, buttons, grow=self.list, gap=8))
        self.list.setMinimumWidth(LIST_WIDTH)
        layout = row(left, self.detail, grow=self.detail, gap=18)
        layout.setContentsMargins(4, 10, 4, 4)
        self.setLayout(layout)
        self._listing = False
        self.shown.activated.connect(lambda: self._list(0))
        self.list.selectionModel().currentRowChanged.connect(self._step)
        self.list.doubleClicked.connect(self._edit)

    def show_agreement(self, agreement: Agreement) -> None:
        """Where an undo has reopened one segment, the list goes back to it."""
        before = {_place(case) for case in self.list.cases}
        self.agreement, self.current = agreement, True
        listed = self._listed()
        fresh = [at for at, case in enumerate(listed) if _place(case) not in before]
        self._list(fresh[0] if len(fresh) == 1 else max(0, self.list.currentIndex().row()))
        order_tabbing(self)

    def clear(self) -> None:
        self.agreement, self.current = None, False
        self.list.forget()
        self.detail.show_nothing("")

    def _listed(self) -> list[Case]:
        assert self.agreement
        return [*filter([*SHOWN.values()][self.shown.currentIndex()], self.agreement.all_cases())]

    def _list(self, chosen: int) -> None:
        assert self.agreement
        self._listing = True
        self.list.show_cases(self.agreement, self._listed(), chosen)
        self._listing = False
        cases = [*self.agreement.all_cases()]
        for place, (name, wanted) in enumerate(SHOWN.items()):
            self.shown.setItemText(place, f"{name} ({sum(map(wanted, cases)):,})")
        for batch, (name, meaning) in BATCHES.items():
            button, count = self._batches[batch], sum(case.belongs_to(batch) for case in cases)
            button.become(f"{name} ({count:,})", role="primary" * (batch is Batch.AGREED))
            button.setAccessibleName(name)
            button.setAccessibleDescription(f"{counted(count, 'segment')}. {meaning}")
            button.setToolTip(meaning)
            button.setEnabled(count > 0)
        self.progressed.emit(f"{self.agreement.tier.name}  ·  {settling_text(self.agreement)}")
        if case := self.list.case:
            self.detail.show_case(self.agreement, case, play=self.deciding)
        elif left := sum(not case.settled for case in cases):
            self.detail.show_nothing(
                f"Nothing in this list. Still unsettled: {counted(left, 'segment')}."
            )
        else:
            self.detail.show_nothing("Everything is settled. Evaluate can use this tier.")

    def _step(self) -> None:
        if self.agreement and (case := self.list.case) and not self._listing:
            self.detail.show_case(self.agreement, case, play=True)

    def _take(self, place: int) -> None:
        if not (self.agreement and (case := self.list.case)):
            return
        for rater in self.agreement.overall.raters[place : place + 1]:
            if version := case.unit.versions.get(rater):
                self._decide(case, (version,))
            elif rater in case.unit.ratings:
                self._reject()

    def _reject(self) -> None:
        if case := self.list.case:
            self._decide(case, ())

    def _choose_label(self) -> None:
        if not self.agreement or not (case := self.list.case) or case.final:
            return
        known = [label.text for label in self.agreement.tier.labels]
        known = known or [*dict.fromkeys(self.agreement.rules.spellings.values())][:MOST_IN_MENU]
        menu = QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        for number, label in enumerate(known, 1):
            text = f"{f'&{number}' if number < 10 else '  '}   {label.replace('&', '&&')}"
            menu.addAction(text, partial(self._relabel, case, label))
        menu.addSeparator()
        menu.addAction("&Type a label…", partial(self._type_label, case))
        menu.popup(self.detail.other.mapToGlobal(self.detail.other.rect().topLeft()))

    def _type_label(self, case: Case) -> None:
        words = "It goes into the final tier, in place of the raters’ labels."
        ask_name(self, "Another label", words, "Settle", partial(self._relabel, case))

    def _relabel(self, case: Case, label: str) -> None:
        self._decide(case, (compromise(case.unit.versions.values(), label),))

    def _decide(self, case: Case, outcome: Outcome) -> None:
        study, agreement = self._open.study, self.agreement
        if not (study and agreement and self.current and case is self.list.case):
            return
        edits = settling_edits(agreement.tier.name, [(case, outcome)])
        self.deciding = True
        try:
            if edits and self._open.edit("Settle a segment", *edits):
                self.agreement = after_decision(study, agreement, case)
                self._list(self.list.currentIndex().row())
        finally:
            self.deciding = False
        self.list.setFocus()

    def _settle_all(self, batch: Batch) -> None:
        if self.agreement and self.current:
            decisions = batch_decisions(self.agreement, batch)
            edits = settling_edits(self.agreement.tier.name, decisions)
            self._open.edit(f"Settle {counted(len(decisions), 'segment')}", *edits)
            self.list.setFocus()

    def _edit(self) -> None:
        if self.agreement and (case := self.list.case):
            segment = (*case.final, *case.placeholders, Segment(case.unit.start, case.unit.end))[0]
            self._open.show_requested.emit(case.recording, (self.agreement.tier.name, segment))


def _place(case: Case) -> tuple[int, int, int]:
    return case.recording, case.unit.start, case.unit.end
