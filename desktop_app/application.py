"""Starting and ending the Qt application."""

import gc
import os
import signal
import sys
from pathlib import Path

from pyqtgraph.util.garbage_collector import GarbageCollector
from PySide6.QtCore import QSettings
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QApplication

from desktop_app.jobs.threads import wait_for_threads
from desktop_app.state.settings import Settings
from desktop_app.unexpected import UnexpectedErrors
from desktop_app.window import Window
from resources import RESOURCES

EXIT_WAIT_S = 3
SWITCH_S = 0.001
"""A block passes three threads on its way to the screen, and each would wait 5 ms for its turn."""


def create_application() -> QApplication:
    sys.setswitchinterval(SWITCH_S)
    gc.freeze()  # A full collection would spend 50 ms on the modules, which never die.
    application = QApplication(["voxlens"])
    application.setApplicationName("Voxlens")
    application.setWindowIcon(QIcon(str(RESOURCES / "icons" / "voxlens.svg")))
    return application


def run(path: Path | None) -> int:
    application = create_application()
    # Left to itself, Python collects garbage on any thread, and Qt objects must die on this one.
    collector = GarbageCollector()

    store = QSettings(QSettings.Format.IniFormat, QSettings.Scope.UserScope, "voxlens", "window")
    window = Window(Settings(store))
    for request in (signal.SIGINT, signal.SIGTERM):
        signal.signal(request, lambda *_: window.close())
    with UnexpectedErrors(window.banner):
        if path:
            window.start_with(path)
        window.show()
        status = application.exec()
    collector.timer.stop()

    if wait_for_threads(EXIT_WAIT_S):
        # PortAudio's exit handler would wait for a frozen device for ever. The take is closed.
        store.sync()
        os._exit(status)
    return status
