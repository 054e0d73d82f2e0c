"""Starting and ending the Qt application."""

import gc
import os
import signal
import sys
from collections.abc import Sequence
from pathlib import Path

from pyqtgraph.util.garbage_collector import GarbageCollector
from PySide6.QtCore import QSettings
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QApplication

from desktop_app.help.fault_dialog import FaultDialog
from desktop_app.jobs import faults
from desktop_app.jobs.threads import wait_for_threads
from desktop_app.state.settings import Settings
from desktop_app.unexpected import UnexpectedErrors
from desktop_app.window import Window
from engine.faults.log import log_entry, write_log
from engine.faults.traces import trace_of
from resources import RESOURCES

EXIT_WAIT_S = 3
SWITCH_S = 0.001
"""A block passes three threads on its way to the screen, and each would wait 5 ms for its turn."""


def create_application() -> QApplication:
    sys.setswitchinterval(SWITCH_S)
    gc.freeze()  # A full collection would spend 50 ms on the modules, which never die.
    application = QApplication(["voxlens"])
    application.setApplicationName("Voxlens")
    application.setDesktopFileName("voxlens")  # Wayland finds the icon by it.
    application.setWindowIcon(QIcon(str(RESOURCES / "icons" / "voxlens.svg")))
    return application


def run(path: Path | None, earlier_crashes: Sequence[str] = ()) -> int:
    application = create_application()
    # Left to itself, Python collects garbage on any thread, and Qt objects must die on this one.
    collector = GarbageCollector()

    store = QSettings(QSettings.Format.IniFormat, QSettings.Scope.UserScope, "voxlens", "window")
    try:
        window = Window(Settings(store))
    except Exception as error:
        if sys.flags.dev_mode:
            raise
        entry = log_entry("opening the window", trace_of(error))
        dialog = FaultDialog(None, logged=write_log(entry) is not None)
        dialog.add(entry)
        dialog.exec()
        return 1
    for request in (signal.SIGINT, signal.SIGTERM):
        signal.signal(request, lambda *_: window.close())
    with UnexpectedErrors(window.banner, window.workspace):
        window.take_up_place()
        for trace in earlier_crashes:
            faults.report_trace("an earlier run of the window", trace)
            window.banner.tell("warning", "Voxlens crashed the last time that it ran.")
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
