"""Keeping the keyboard on a page while its controls come and go."""

from collections.abc import Callable

from PySide6.QtCore import QEvent, QObject, Qt, QTimer
from PySide6.QtWidgets import QApplication, QWidget
from shiboken6 import isValid


class FocusKeeper(QObject):
    """When the control in use is hidden or disabled, Qt passes the focus to whichever is next.

    That is often the sidebar, where a stray key changes the page. `take_keys` is called instead.
    It may leave the focus on the page itself, and is then called again as the page changes.
    """

    def __init__(self, page: QWidget, take_keys: Callable[[], None]) -> None:
        super().__init__(page)
        self._page = page
        # Later, so that the change is complete, and so that whoever made it can choose for itself.
        self._soon = QTimer(self, singleShot=True)
        self._soon.timeout.connect(take_keys)
        application = QApplication.instance()
        assert isinstance(application, QApplication)
        application.focusChanged.connect(self._follow_focus)
        page.installEventFilter(self)

    def eventFilter(self, page: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.LayoutRequest and self._page.hasFocus():
            self._soon.start()
        elif event.type() == QEvent.Type.Hide:
            self._soon.stop()
        return False

    def _follow_focus(self, old: QWidget | None, new: QWidget | None) -> None:
        if not isValid(page := self._page):  # A page that is being deleted gives up the focus too.
            return
        lost = old and page.isAncestorOf(old) and not (old.isVisible() and old.isEnabled())
        # On the page itself, or on a view that has no control.
        idle = new and page.isAncestorOf(new) and new.focusPolicy() == Qt.FocusPolicy.NoFocus
        if page.isVisible() and (lost or idle):
            self._soon.start()
        elif new:
            self._soon.stop()
