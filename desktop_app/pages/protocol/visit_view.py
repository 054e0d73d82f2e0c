"""The assistant's view of one visit. Each visit gets a new one, so nothing can carry over."""

from collections.abc import Callable

from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QStackedWidget

from desktop_app.capture.source import Source
from desktop_app.pages.protocol.displays import Displays
from desktop_app.pages.protocol.monitor import Monitor
from desktop_app.pages.protocol.participant.window import ParticipantWindow
from desktop_app.pages.protocol.presenter import Presenter
from desktop_app.pages.protocol.running_order import RunningOrder
from desktop_app.pages.protocol.sitting import Phase, Sitting
from desktop_app.pages.protocol.step_pane import START_KEYS, StepPane
from desktop_app.pages.protocol.summary import Summary
from desktop_app.state.workspace import Workspace
from desktop_app.widgets.controls import Button
from desktop_app.widgets.layout import Card, column, order_tabbing, panel, row
from desktop_app.widgets.model_panel import ModelPanel

ORDER_WIDTH = 226
STEP_HEIGHT = 200
THEIR_TURN = (Phase.LEAD_IN, Phase.RUNNING, Phase.RATING)


class VisitView(QStackedWidget):
    def __init__(
        self,
        workspace: Workspace,
        sitting: Sitting,
        theirs: ParticipantWindow,
        devices: tuple[Source, Displays],
        leave: Callable[[], None],
    ) -> None:
        super().__init__()
        self.sitting, self._displays = sitting, devices[1]
        sitting.setParent(self)
        self.order, self.step = RunningOrder(sitting), StepPane(sitting)
        self.monitor = Monitor(sitting, workspace.models, *devices)
        self.model_panel = ModelPanel(workspace)
        self.summary = Summary(sitting, leave)
        self._finish = Button(
            "Summary", lambda: sitting.go_to(None), "clipboard-check-outline", keys="F7"
        )
        side = Card(column(self.order, self._finish, gap=6), margin=6)
        side.setFixedWidth(ORDER_WIDTH)
        self.step.setMinimumHeight(STEP_HEIGHT)
        self._main = main = column(self.step, self.monitor)
        body = row(side, main, grow=main)
        self.addWidget(panel(column(body, self.model_panel, grow=body)))
        self.addWidget(self.summary)
        order_tabbing(self)

        Presenter(sitting, theirs).scale_changed.connect(self.step.mirror)
        # With one display, their window covers this one and has the keyboard.
        for keys, action in (
            (START_KEYS, sitting.start_or_stop),
            ("Ctrl+M", lambda: self.monitor.mark("Marker")),
        ):
            QShortcut(QKeySequence(keys), theirs, action, autoRepeat=False)
        devices[0].changed.connect(self.step.refresh)
        sitting.moved.connect(self._follow)
        sitting.failed.connect(lambda: self._displays.give_turn(False))
        for signal in (self.monitor.reveal.toggled, self._displays.changed):
            signal.connect(self._share_room)
        self._share_room()
        self._follow()

    @property
    def _typing(self) -> bool:
        marker = self.monitor.markers.text
        return marker.hasFocus() and bool(marker.text())

    def _share_room(self) -> None:
        """With no trace to show, the instructions take its place, large enough for both to read."""
        revealed = self.monitor.reveal.isChecked()
        self._main.setStretchFactor(self.step, int(not revealed))
        self._main.setStretchFactor(self.monitor, int(revealed))
        self.step.adapt(large=not revealed, in_turns=self._displays.in_turns)

    def _follow(self) -> None:
        browsing = self.order.hasFocus() and self.sitting.phase is Phase.READY
        self.setCurrentIndex(int(self.sitting.phase is Phase.SUMMARY))
        self._finish.setEnabled(not self.sitting.busy)
        # The rest of a half-typed marker must not become a rating.
        self._displays.give_turn(self.sitting.phase in THEIR_TURN and not self._typing)
        if not browsing:
            self.take_keys()

    def take_keys(self) -> None:
        phase = self.sitting.phase
        if phase is Phase.RUNNING:
            self.monitor.markers.text.setFocus()
        elif phase is Phase.SUMMARY:
            self.summary.take_keys()
        elif not self._typing:
            self.step.setFocus()
