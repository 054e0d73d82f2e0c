"""The real window, set up as the application does it."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from pyqtgraph.util.garbage_collector import GarbageCollector
from PySide6.QtCore import QSettings

from desktop_app.application import create_application
from desktop_app.jobs.threads import wait_for_threads
from desktop_app.state.settings import Settings
from desktop_app.window import Window
from tests.desktop_app.sound_server import RATE, SoundServer


@contextmanager
def shown_window(folder: Path) -> Iterator[Window]:
    """Its settings and takes go into `folder`."""
    application, collector = create_application(), GarbageCollector()
    settings = Settings(QSettings(str(folder / "window.ini"), QSettings.Format.IniFormat))
    settings.set("takes_folder", folder / "takes")
    window = Window(settings)
    try:
        window.show()
        yield window
    finally:
        window.close()
        collector.timer.stop()
        wait_for_threads(10)
        application.processEvents()


@contextmanager
def virtual_sound(folder: Path, rate: int = RATE) -> Iterator[SoundServer]:
    """A private microphone and loudspeaker, which this process then takes for the machine's."""
    server = SoundServer(folder)
    os.environ.update(server.environment)
    server.plug_in(rate)
    try:
        yield server
    finally:
        server.unplug()
