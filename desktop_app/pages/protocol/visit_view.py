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
STEP_HEIGHT = 186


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
        self.sitting = sitting
        sitting.setParent(self)
        self.order, self.step = RunningOrder(sitting), StepPane(sitting)
        self.monitor = Monitor(sitting, workspace.models, *devices)
        self.model_panel = ModelPanel(workspace)
        self.summary = Summary(sitting, leave)
        self._finish = Button("Summary", lambda: sitting.go_to(None), "clipboard-check-outline")
        side = Card(column(self.order, self._finish, gap=6), margin=6)
        side.setFixedWidth(ORDER_WIDTH)
        self.step.setFixedHeight(STEP_HEIGHT)
        main = column(self.step, self.monitor, grow=self.monitor)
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
        self._follow()

    def _follow(self) -> None:
        self.setCurrentIndex(int(self.sitting.phase is Phase.SUMMARY))
        self._finish.setEnabled(not self.sitting.busy)
        self.take_keys()

    def take_keys(self) -> None:
        phase, marker = self.sitting.phase, self.monitor.markers.text
        typing = marker.hasFocus() and marker.text()
        if phase is Phase.RUNNING:
            marker.setFocus()
        elif phase is Phase.SUMMARY:
            self.summary.setFocus()
        elif phase is Phase.READY and not (self.order.hasFocus() or typing):
            self.step.body.setFocus()
