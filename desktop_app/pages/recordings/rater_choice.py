"""Who is labelling: the final tiers' editor, or one rater who sees nobody else's work."""

from PySide6.QtWidgets import QWidget

from desktop_app.state.open_study import OpenStudy
from desktop_app.widgets.controls import Choice, Label
from desktop_app.widgets.layout import row
from desktop_app.widgets.new_rater import ask_new_rater

FINAL, NEW = "Final tiers", "New rater…"


class RaterChoice(QWidget):
    def __init__(self, open_study: OpenStudy) -> None:
        super().__init__()
        self._open_study = open_study
        self._raters: list[str] = []
        self.choice = Choice("Labelling as")
        self.choice.setMinimumWidth(140)
        self.setLayout(row(Label("Labelling as", "muted"), self.choice, gap=6))
        self.choice.activated.connect(self._choose)
        for signal in (open_study.replaced, open_study.tiers_changed, open_study.rater_changed):
            signal.connect(self.refresh)

    def refresh(self) -> None:
        study, rater = self._open_study.study, self._open_study.rater
        self._raters = ["", *(study.tiers.raters() if study else [])]
        self._raters += [] if rater in self._raters else [rater]
        self.choice.offer(
            [FINAL, *self._raters[1:], *([NEW] if study and study.writable else [])], None
        )
        self.choice.setCurrentIndex(self._raters.index(rater))
        self.setHidden(study is None)

    def _choose(self, place: int) -> None:
        if place == len(self._raters):
            self.refresh()
            ask_new_rater(self, self._open_study, self._open_study.set_rater)
        elif self._raters[place] != self._open_study.rater:
            self._open_study.set_rater(self._raters[place])
