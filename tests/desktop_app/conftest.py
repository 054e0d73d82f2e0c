import gc
import multiprocessing
import os
import shutil
import sys
import tempfile
from pathlib import Path

import pytest
from PySide6.QtCore import QSettings
from PySide6.QtWidgets import QFileDialog

from desktop_app.jobs.threads import wait_for_threads
from desktop_app.state.settings import Settings
from desktop_app.window import Window
from tests.desktop_app.sound_server import SoundServer
from tests.desktop_app.user import PATIENCE_S, wait_until

if sys.platform == "linux" and not os.environ.get("DISPLAY"):
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")


@pytest.fixture(autouse=True)
def nothing_left_running(qapp):
    # As in the application, garbage is collected on the GUI thread alone.
    gc.disable()
    yield
    try:
        assert wait_for_threads(PATIENCE_S) == []
        wait_until(lambda: not multiprocessing.active_children())
    finally:
        gc.collect()
        gc.enable()


@pytest.fixture(autouse=True)
def sound(monkeypatch):
    """The only sound system that a test can reach. It is off until `microphone` is asked for."""
    # Not under tmp_path: a socket's path must be short.
    with tempfile.TemporaryDirectory() as folder:
        server = SoundServer(Path(folder))
        for name, value in server.environment.items():
            monkeypatch.setenv(name, value)
        yield server


@pytest.fixture
def microphone(sound):
    if not shutil.which("pulseaudio"):
        pytest.skip("pulseaudio is not installed")
    sound.plug_in()
    yield sound
    sound.unplug()


@pytest.fixture
def settings(tmp_path):
    settings = Settings(QSettings(str(tmp_path / "window.ini"), QSettings.Format.IniFormat))
    settings.set("takes_folder", tmp_path / "takes")
    settings.set("last_folder", tmp_path)
    return settings


@pytest.fixture
def window(qtbot, settings):
    window = Window(settings)
    qtbot.addWidget(window)
    window.resize(1366, 768)
    with qtbot.waitExposed(window):
        window.show()
    window.activateWindow()
    return window


@pytest.fixture
def answer_dialog(monkeypatch):
    """Make the next file dialogs answer with a path."""

    def answer(path):
        monkeypatch.setattr(QFileDialog, "getOpenFileName", lambda *_: (str(path), ""))
        monkeypatch.setattr(QFileDialog, "getExistingDirectory", lambda *_: str(path))
        monkeypatch.setattr(QFileDialog, "exec", lambda _: 1)
        monkeypatch.setattr(QFileDialog, "selectedFiles", lambda _: [str(path)])

    return answer


@pytest.fixture
def no_weights(monkeypatch, tmp_path):
    monkeypatch.setenv("VOXLENS_WEIGHTS", str(tmp_path / "weights"))
    monkeypatch.setenv("VOXLENS_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("HF_HOME", str(tmp_path / "hub"))
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
