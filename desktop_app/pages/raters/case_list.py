"""The list of segments to settle. Its keys are the decisions."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent

from desktop_app.widgets.text_table import LazyRows, TextTable
from desktop_app.wording import clock
from engine.annotations.disagreements import Case
from engine.annotations.tiers import SECOND
from engine.reports.agreement import Agreement, final_text, version_text

WIDTHS = (122, 66, 132)
COMMAND_KEYS = Qt.KeyboardModifier.ControlModifier | Qt.KeyboardModifier.AltModifier


class CaseList(TextTable):
    def __init__(self, keys: dict[int, Callable[[], object]]) -> None:
        super().__init__("Segments to settle")
        self._keys = keys
        self.cases: Sequence[Case] = ()
        self.setSelectionMode(TextTable.SelectionMode.SingleSelection)
        self.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setAccessibleDescription(
            "Space plays. A number takes that rater’s version, 0 nothing, and L another label. "
            "Enter opens the editor."
        )

    @property
    def case(self) -> Case | None:
        place = self.currentIndex().row()
        return self.cases[place] if place >= 0 else None

    def show_cases(self, agreement: Agreement, cases: Sequence[Case], chosen: int) -> None:
        top = self.verticalScrollBar().value()
        self.cases = cases
        last = "Final" if cases and cases[0].settled else "Labels"
        rows = LazyRows(len(cases), lambda place: _row(agreement, cases[place]))
        self.show_rows(("Recording", "Time", "Difference", last), rows, WIDTHS)
        self.verticalScrollBar().setValue(top)
        self.setCurrentIndex(self.model().index(min(chosen, len(cases) - 1), 0))

    def forget(self) -> None:
        self.cases = ()
        self.show_rows((), ())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() not in self._keys or event.modifiers() & COMMAND_KEYS:
            super().keyPressEvent(event)
        elif not event.isAutoRepeat():  # A held key would settle segments that nobody heard.
            self._keys[event.key()]()

    def keyboardSearch(self, search: str) -> None:
        """A mistyped letter must not move the place at which the next key decides."""


def _row(agreement: Agreement, case: Case) -> Sequence[str]:
    name, start = agreement.recordings[case.recording].name, clock(case.unit.start / SECOND, 1)
    labels = dict.fromkeys(version_text(case.unit, rater) for rater in case.unit.versions)
    return name, start, case.difference.value, final_text(case) or " / ".join(labels)
