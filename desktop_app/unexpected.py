"""Faults of our own become a message, and the window and any recording go on."""

import sys
import threading
import traceback
from types import TracebackType

from PySide6.QtCore import QObject, Signal

from desktop_app.widgets.banner import Banner


class UnexpectedErrors(QObject):
    """Within its `with` block, an exception that nothing catches appears in `banner`."""

    _raised = Signal(object)

    def __init__(self, banner: Banner) -> None:
        super().__init__()
        self._raised.connect(banner.show_error)

    def __enter__(self) -> None:
        self._hooks = sys.excepthook, threading.excepthook
        sys.excepthook = self._report
        threading.excepthook = lambda fault: sys.excepthook(
            fault.exc_type, fault.exc_value or fault.exc_type(), fault.exc_traceback
        )

    def __exit__(self, *_: object) -> None:
        sys.excepthook, threading.excepthook = self._hooks

    def _report(
        self, kind: type[BaseException], error: BaseException, trace: TracebackType | None
    ) -> None:
        self._raised.emit(error)
        traceback.print_exception(kind, error, trace)
