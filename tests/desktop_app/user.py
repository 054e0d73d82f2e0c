"""Doing to the window what a person would."""

import time

import numpy as np
import soundfile
from PySide6.QtCore import QEventLoop, QMimeData, QPointF, Qt, QTimer, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QLineEdit, QPushButton

from desktop_app.jobs.building import Building
from desktop_app.jobs.job import Job
from engine.audio.decoding import read_audio

PATIENCE_S = 240
"""Only a failing test waits this long. UMAP's first run needs half of it on a busy machine."""
SPEECH_RATE = 16_000


def wait_until(condition):
    deadline = time.monotonic() + PATIENCE_S
    while not condition():
        assert time.monotonic() < deadline, "it never happened"
        loop = QEventLoop()
        QTimer.singleShot(20, loop.quit)
        loop.exec()


def press(parent, name):
    """Click the button of that name, once it is on show and enabled."""

    def usable():
        return [
            button
            for button in parent.findChildren(QPushButton)
            if button.accessibleName() == name and button.isVisible() and button.isEnabled()
        ]

    wait_until(usable)
    QTest.mouseClick(usable()[0], Qt.MouseButton.LeftButton)


def give_name(window, name):
    """Answer the question on show."""
    dialog = QApplication.activeModalWidget()
    dialog.findChild(QLineEdit).setText(name)
    QTest.keyClick(dialog, Qt.Key.Key_Return)
    assert dialog.isHidden(), dialog.banner.message
    window.activateWindow()


def open_tab(pane):
    """The view in the tab that a result has on show."""
    return pane.tabs.currentWidget().children()[-1]


def choose(menu, words):
    next(each for each in menu.actions() if words in each.text().replace("&", "")).trigger()


def finish(page):
    """Wait for the page's work, and return what the page then says."""
    wait_until(lambda: not is_busy(page))
    return page.banner.message


def is_busy(parent):
    return any(each.running for kind in (Job, Building) for each in parent.findChildren(kind))


def drop(window, path):
    data = QMimeData()
    data.setUrls([QUrl.fromLocalFile(path)])
    how = (Qt.DropAction.CopyAction, data, Qt.MouseButton.LeftButton, Qt.KeyboardModifier(0))
    for kind in (QDragEnterEvent, QDropEvent):
        QApplication.sendEvent(window, kind(QPointF(400, 300), *how))


def join_clips(clips, path, pause_s=0.0):
    """Write the clips one after another, and return their length in seconds."""
    pause = np.zeros(round(pause_s * SPEECH_RATE), dtype=np.float32)
    parts = [part for clip in clips for part in (read_audio(clip, rate=SPEECH_RATE).samples, pause)]
    soundfile.write(path, np.concatenate(parts), SPEECH_RATE)
    return soundfile.info(path).duration
