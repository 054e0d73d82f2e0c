"""Faults of our own become a message and a dialog, and the window and any recording go on."""

import sys
import threading
import traceback
from types import TracebackType

from PySide6.QtCore import QObject, Qt, QTimer, Signal
from PySide6.QtWidgets import QApplication

from desktop_app.help.fault_dialog import FaultDialog
from desktop_app.jobs import faults
from desktop_app.state.workspace import Workspace
from desktop_app.widgets.banner import Banner

MOST_DIALOGS = 3
"""In one run. Later faults still reach a banner and the log."""
LOOK_MS = 250


class UnexpectedErrors(QObject):
    """Within its `with` block, an exception that nothing catches appears in `banner`.

    A dialog follows any fault, but waits for as long as a participant could be disturbed by it.
    """

    _raised = Signal(object)
    _logged = Signal(str, bool)

    def __init__(self, banner: Banner, workspace: Workspace) -> None:
        super().__init__()
        self._banner, self._workspace = banner, workspace
        self._dialogs = 0
        self.dialog: FaultDialog | None = None
        self._timer = QTimer(self, interval=LOOK_MS)
        self._timer.timeout.connect(self._show_if_alone)
        self._raised.connect(self._show_banner)
        # Queued, since a fault can come in the middle of painting.
        self._logged.connect(self._add_to_dialog, Qt.ConnectionType.QueuedConnection)

    def __enter__(self) -> "UnexpectedErrors":
        self._hooks = sys.excepthook, threading.excepthook
        sys.excepthook = self._report
        threading.excepthook = lambda fault: sys.excepthook(
            fault.exc_type, fault.exc_value or fault.exc_type(), fault.exc_traceback
        )
        faults.watchers.append(self._hear)
        return self

    def __exit__(self, *_: object) -> None:
        sys.excepthook, threading.excepthook = self._hooks
        faults.watchers.remove(self._hear)
        if self.dialog:
            self.dialog.reject()

    def _report(
        self, kind: type[BaseException], error: BaseException, trace: TracebackType | None
    ) -> None:
        faults.report(error)
        self._raised.emit(error)
        # Windows gives a windowed program none, and a desktop keeps it in the system's journal.
        if sys.stderr and sys.stderr.isatty():
            traceback.print_exception(kind, error, trace)

    def _hear(self, entry: str, logged: bool) -> None:
        self._logged.emit(entry, logged)

    def _show_banner(self, error: BaseException) -> None:
        self._banner.show_error(error)

    def _add_to_dialog(self, entry: str, logged: bool) -> None:
        if not self.dialog and self._dialogs < MOST_DIALOGS:
            self._dialogs += 1
            self.dialog = FaultDialog(self._banner.window(), logged)
            self.dialog.finished.connect(self._forget_dialog)
            self._timer.start()
        if self.dialog:
            self.dialog.add(entry)

    def _show_if_alone(self) -> None:
        # Protocols would add a fifth of a second to every launch.
        from desktop_app.pages.protocol.participant.window import ParticipantWindow

        windows = QApplication.topLevelWidgets()
        watched = any(isinstance(each, ParticipantWindow) and each.isVisible() for each in windows)
        if self.dialog:
            self.dialog.setVisible(not (watched or self._workspace.recording))

    def _forget_dialog(self) -> None:
        self._timer.stop()
        self.dialog = None
