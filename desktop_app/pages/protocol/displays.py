"""Choosing the participant's display, and keeping their window on one that is there."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QGuiApplication, QScreen
from PySide6.QtWidgets import QWidget

from desktop_app.state.settings import Settings
from desktop_app.widgets.controls import Button, Choice, Label
from desktop_app.widgets.layout import row

WINDOWED = "In a window"
SETTING = "participant_display"
WINDOW_SHARE = 0.65


class Displays(QWidget):
    """Displays are remembered by name: a QScreen dies when its display is unplugged."""

    changed = Signal()
    unplugged = Signal()

    def __init__(self, settings: Settings) -> None:
        super().__init__()
        self._settings = settings
        self._view: QWidget | None = None
        self.choice = Choice("The participant’s display")
        self.choice.setMinimumWidth(240)
        self.choice.activated.connect(self._choose)
        self._show = Button("Show the participant’s view", self.place, "monitor-share", "quiet")
        self._show.setEnabled(False)
        self.setLayout(row(Label("Participant’s view", "muted"), self.choice, self._show, gap=6))
        application = QGuiApplication.instance()
        assert isinstance(application, QGuiApplication)
        application.screenAdded.connect(self._add_screen)
        application.screenRemoved.connect(self._remove_screen)

    @property
    def shared(self) -> bool:
        """The participant looks at the same display as the assistant."""
        return self._view is None or _name(self._view.screen()) == _name(self.screen())

    def offer(self, gone: str = "") -> None:
        """The last choice if its display is there, and otherwise any display but this one."""
        names = [name for name in map(_name, QGuiApplication.screens()) if name != gone]
        others = [name for name in names if name != _name(self.screen())]
        last = self._settings.get(SETTING)
        # With one display left, the assistant's window is on its way to it.
        fallback = others[0] if len(names) > 1 and others else WINDOWED
        self.choice.offer([WINDOWED, *names], last if last in (WINDOWED, *names) else fallback)

    def adopt(self, view: QWidget | None) -> None:
        self._view = view
        self._show.setEnabled(view is not None)
        if view:
            self.place()
            once = Qt.ConnectionType.UniqueConnection
            for window in (view, self.window()):
                window.windowHandle().screenChanged.connect(self._notice_move, once)

    def leave_full_screen(self) -> None:
        """Only where it covers the assistant's window: a participant may press any key."""
        if self.shared:
            self.choice.setCurrentIndex(0)
            self.place()

    def place(self) -> None:
        if not (view := self._view):
            return
        chosen = self.choice.currentText()
        screen = next((each for each in QGuiApplication.screens() if _name(each) == chosen), None)
        # The keyboard stays with the assistant, unless their window is about to be covered.
        covers = chosen == _name(self.screen())
        view.setAttribute(Qt.WidgetAttribute.WA_ShowWithoutActivating, not covers)
        if view.isFullScreen():
            # While it is on show, the window manager decides where it goes next.
            view.hide()
            view.setWindowState(Qt.WindowState.WindowNoState)
            here = self.screen().availableGeometry()
            view.resize(here.size() * WINDOW_SHARE)
            view.move(here.center() - view.rect().center())
        if screen:
            view.setScreen(screen)
            view.move(screen.geometry().topLeft())
            view.showFullScreen()
        else:
            view.showNormal()
        view.raise_()
        if screen:
            (view if covers else self.window()).activateWindow()
        self.changed.emit()

    def _choose(self) -> None:
        self._settings.set(SETTING, self.choice.currentText())
        self.place()

    def _notice_move(self) -> None:
        self.changed.emit()

    def _add_screen(self) -> None:
        self._follow_screens()

    def _remove_screen(self, gone: QScreen) -> None:
        """The system would move the full-screen view on top of the assistant's controls."""
        theirs = self.choice.currentText() == _name(gone)
        self._follow_screens(_name(gone))
        if theirs and self._view:
            self.unplugged.emit()

    def _follow_screens(self, gone: str = "") -> None:
        before = self.choice.currentText()
        self.offer(gone)
        if self.choice.currentText() != before:
            self.place()


def _name(screen: QScreen) -> str:
    return f"Full screen on {screen.name() or 'the display'}"
