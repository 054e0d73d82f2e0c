"""The visit's steps in their order, each with its state. Choosing one goes to it."""

from PySide6.QtCore import QSignalBlocker, QSize, Qt
from PySide6.QtWidgets import QListWidget, QListWidgetItem

from desktop_app.pages.protocol.sitting import Phase, Sitting
from desktop_app.pages.protocol.standing import BEING_RATED, UNDER_WAY, name_of, standing_of
from desktop_app.theme.appearance import appearance
from desktop_app.widgets.controls import plain_tooltip, themed_icon


class RunningOrder(QListWidget):
    def __init__(self, sitting: Sitting) -> None:
        super().__init__()
        self._sitting = sitting
        self.setAccessibleName("Running order")
        self.setIconSize(QSize(18, 18))
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        for _ in sitting.visit.steps:
            QListWidgetItem(self).setSizeHint(QSize(0, 2 * self.fontMetrics().height() + 10))
        self.currentRowChanged.connect(self._go)
        for signal in (sitting.moved, sitting.progress.changed, appearance().changed):
            signal.connect(self._refresh)
        self._refresh()

    def _go(self, place: int) -> None:
        if self._sitting.phase is Phase.READY:
            self._sitting.go_to(self._sitting.visit.steps[place])
        else:
            self._refresh()

    def _refresh(self) -> None:
        sitting = self._sitting
        for place, step in enumerate(sitting.visit.steps):
            standing = standing_of(sitting.progress, step)
            if step is sitting.step and sitting.busy:
                standing = UNDER_WAY
            elif step is sitting.step and sitting.phase is Phase.RATING:
                standing = BEING_RATED
            takes = len(sitting.progress.of(step).attempts)
            words = standing.words + (f" ({takes} takes)" if takes > 1 else "")
            item = self.item(place)
            item.setText(f"{place + 1}. {name_of(step)}\n{words}")
            item.setToolTip(plain_tooltip(" ".join(standing.reasons)))
            item.setIcon(themed_icon(standing.icon, standing.colour))
        # A stray click must not show another step as the one under way.
        free = sitting.phase is Phase.READY
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents, not free)
        with QSignalBlocker(self):
            self.setCurrentRow(sitting.visit.position(sitting.step) - 1)
