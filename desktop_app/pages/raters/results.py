"""The headline figures, above the tabs for settling, the full figures and each rater's progress."""

from PySide6.QtWidgets import QCheckBox, QTabWidget, QWidget

from desktop_app.pages.raters.desk import Desk
from desktop_app.state.open_study import OpenStudy
from desktop_app.widgets.banner import Banner
from desktop_app.widgets.blocks import announce, block_page, drawn, tiles
from desktop_app.widgets.controls import Choice, Label
from desktop_app.widgets.layout import STRETCH, Card, Part, column, panel, row
from desktop_app.widgets.slot import Slot
from engine.reports.agreement import Agreement
from engine.reports.sections import agreement as sections


class Results(QWidget):
    def __init__(self, open_study: OpenStudy) -> None:
        super().__init__()
        self.verdict = Banner(dismissible=False)
        self.desk = Desk(open_study)
        self._tiles, self._figures, self._confusion, self._progress = (Slot() for _ in range(4))
        self.pair = Choice("Pair of raters")
        self.pair.setMinimumWidth(260)
        self.finished = QCheckBox("Every rater went to the end of each recording that they began")
        self.finished.setAccessibleName(self.finished.text())
        self.tabs = QTabWidget()
        self.tabs.setAccessibleName("Results")
        self.tabs.addTab(self.desk, "Settle")
        pair = row(Label("Raters", "muted"), self.pair, STRETCH)
        self._add_tab("Figures", self._figures)
        self._add_tab("Confusions", pair, self._confusion)
        self._add_tab("Progress", self._progress, self.finished)
        card = Card(column(self.tabs), margin=8)
        self.setLayout(column(self.verdict, self._tiles, card, grow=card))
        self.pair.activated.connect(self._show_confusion)

    def show_agreement(self, agreement: Agreement) -> None:
        summary = sections.summary(agreement)
        announce(self.verdict, summary)
        self._tiles.hold(panel(tiles(summary.figures)))
        self._figures.hold(panel(column(*drawn(sections.figure_tables(agreement)), gap=16)))
        self._progress.hold(panel(column(*drawn([sections.progress_table(agreement)]))))
        self.desk.show_agreement(agreement)
        names = [" and ".join(pair.raters) for pair in agreement.pairs]
        chosen = self.pair.currentText()
        self.pair.offer(names, chosen if chosen in names else next(iter(names), None))
        self._show_confusion()

    def _add_tab(self, name: str, *parts: Part) -> None:
        self.tabs.addTab(block_page(name, *parts), name)

    def _show_confusion(self) -> None:
        assert self.desk.agreement
        pairs, place = self.desk.agreement.pairs, self.pair.currentIndex()
        if pairs and pairs[place].confusion:
            self._confusion.hold(panel(column(*drawn([sections.confusion_table(pairs[place])]))))
        else:
            self._confusion.hold(Label("No segment has been judged by both raters.", "muted"))
