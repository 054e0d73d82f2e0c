"""Doing to the editor what an annotator would, and reading back what the study holds."""

from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QDialog, QMenu, QWidget

from desktop_app.pages.recordings.page import RecordingsPage
from engine.annotations.tiers import SECOND, Segment, ticks
from engine.study.store.annotations import Edit, Layer
from tests.desktop_app.user import choose, drop, press, wait_until

LEFT = Qt.MouseButton.LeftButton
PLAIN = Qt.KeyboardModifier.NoModifier


def at(start, end, label="", confidence=None):
    """With a confidence, it is a suggestion."""
    return Segment(ticks(start), ticks(end), label, confidence is not None, confidence or 1.0)


class Annotator:
    def __init__(self, window):
        self.window = window
        self.page = window.go_to(RecordingsPage)
        self.open_study = window.workspace.open_study

    @property
    def editor(self):
        return self.page.editor

    @property
    def view(self):
        return self.editor.sheet.view

    def open(self, study):
        self.open_study.replace(study)
        self.window.go_to(RecordingsPage)
        self.wait_for(1)

    def open_file(self, path):
        drop(self.window, path)
        wait_until(lambda: not self.page.loading.job.running)

    def wait_for(self, recording):
        wait_until(lambda: self.editor.sheet.entry and self.editor.sheet.entry.id == recording)

    def give(self, tier, *segments, recording=1, rater=""):
        self.open_study.edit("Prepare", Edit(Layer(recording, tier, rater), added=segments))

    def stored(self, tier, recording=1, rater=""):
        """Times to a tenth of a second, and a ? after a suggestion's label."""
        return [
            (round(s.start / SECOND, 1), round(s.end / SECOND, 1), s.label + "?" * s.machine)
            for s in self.open_study.study.annotations.segments(Layer(recording, tier, rater))
        ]

    def keys(self, keys):
        """To wherever the focus is."""
        for name in keys.split():
            combination = QKeySequence(name)[0]
            QTest.keyClick(self._focus(), combination.key(), combination.keyboardModifiers())

    def type(self, text):
        QTest.keyClicks(self._focus(), text)

    def lane(self, tier):
        QApplication.processEvents()
        return next(each for each in self.editor.timeline.tiers if each.track.spec.name == tier)

    def point(self, lane, seconds, height=0.5):
        return QPoint(round(self.view.x_of(seconds)), round(lane.height() * height))

    def click(self, lane, seconds, height=0.5):
        QTest.mouseClick(lane, LEFT, pos=self.point(lane, seconds, height))
        self.editor.timeline.setFocus()  # The window system would, and QTest does not.

    def drag(self, lane, start, end, modifier=PLAIN, height=0.5):
        QTest.mousePress(lane, LEFT, modifier, self.point(lane, start, height))
        middle, last = (self.point(lane, time, height) for time in ((start + end) / 2, end))
        for point in (middle, last):
            QTest.mouseMove(lane, point)
            lane.grab()
        QTest.mouseRelease(lane, LEFT, modifier, last)

    def command(self, words):
        menus = self.editor.findChildren(QMenu)
        choose(next(m for m in menus if any(words in a.text() for a in m.actions())), words)

    def dialog(self):
        return next(each for each in self.window.findChildren(QDialog) if each.isVisible())

    def field(self, name):
        return next(w for w in self.dialog().findChildren(QWidget) if w.accessibleName() == name)

    def confirm(self, verb):
        press(self.dialog(), verb)

    def label_as(self, name):
        choice = self.page.rater_choice.choice
        choice.setCurrentText(name)
        choice.activated.emit(choice.currentIndex())

    def _focus(self):
        window = QApplication.activeModalWidget() or self.window
        window.activateWindow()
        wait_until(lambda: QApplication.activeWindow() is window)
        return QApplication.focusWidget()
