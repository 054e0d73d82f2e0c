"""A person with no mouse: every key goes to whatever has the focus."""

from PySide6.QtGui import QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication


def focused():
    return QApplication.activePopupWidget() or QApplication.focusWidget()


def focus_name():
    return focused().accessibleName()


def keys(*names):
    """Such as "Tab" or "Ctrl+Return"."""
    for name in names:
        combination = QKeySequence(name)[0]
        QTest.keyClick(focused(), combination.key(), combination.keyboardModifiers())
        QApplication.processEvents()
