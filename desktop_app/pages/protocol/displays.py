"""Choosing the participant's display, and keeping their window on one that is there."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QGuiApplication, QScreen
from PySide6.QtWidgets import QWidget

from desktop_app.state.settings import Settings
from desktop_app.widgets.controls import Button, Choice, Label
from desktop_app.widgets.layout import Card, row

WINDOWED = "In a window"
SETTING = "participant_display"


class Displays(Card):
    changed = Signal()
    unplugged = Signal()

    def __init__(self, settings: Settings) -> None:
        super().__init__(margin=8)
        self._settings = settings
        self._view: QWidget | None = None
        self._screens: list[QScreen] = []
        self.choice = Choice("The participant’s display")
        self.choice.setMinimumWidth(220)
        self.choice.activated.connect(self._choose)
        self._show = Button("Show the participant’s view", self.place, "monitor-share", "quiet")
        self._show.setEnabled(False)
        name = Label("Participant’s view", "muted")
        name.setIndent(6)
        self.fill(row(name, self.choice, self._show, gap=6))
        application = QGuiApplication.instance()
        assert isinstance(application, QGuiApplication)
        application.screenAdded.connect(self._add_screen)
        application.screenRemoved.connect(self._remove_screen)

    @property
    def shared(self) -> bool:
        """The participant looks at the same display as the assistant."""
        return self._view is None or self._view.screen() is self.screen()

    def offer(self, gone: QScreen | None = None) -> None:
        """The last choice if its display is there, and otherwise any display but this one."""
        self._screens = [screen for screen in QGuiApplication.screens() if screen is not gone]
        names = [_name(screen) for screen in self._screens]
        others = [_name(screen) for screen in self._screens if screen is not self.screen()]
        options, last = [WINDOWED, *names], self._settings.get(SETTING)
        self.choice.offer(options, last if last in options else [*others, WINDOWED][0])

    def adopt(self, view: QWidget | None) -> None:
        self._view = view
        self._show.setEnabled(view is not None)
        if view:
            self.place()
            view.windowHandle().screenChanged.connect(self.changed)

    def leave_full_screen(self) -> None:
        self.choice.setCurrentIndex(0)
        self.place()

    def place(self) -> None:
        if not (view := self._view):
            return
        place = self.choice.currentIndex()
        screen = self._screens[place - 1] if place > 0 else None
        # The keyboard stays with the assistant, unless their window is about to be covered.
        covers = screen is self.screen()
        view.setAttribute(Qt.WidgetAttribute.WA_ShowWithoutActivating, not covers)
        if view.isFullScreen():
            # A window that is full screen cannot be moved to another display.
            view.showNormal()
        if screen:
            view.setScreen(screen)
            view.move(screen.geometry().topLeft())
            view.showFullScreen()
        else:
            view.showNormal()
        view.raise_()
        if covers:
            view.activateWindow()
        self.changed.emit()

    def _choose(self) -> None:
        self._settings.set(SETTING, self.choice.currentText())
        self.place()

    def _add_screen(self) -> None:
        self._follow_screens()

    def _remove_screen(self, gone: QScreen) -> None:
        """The system would move the full-screen view on top of the assistant's controls."""
        theirs = self.choice.currentText() == _name(gone)
        self._follow_screens(gone)
        if theirs and self._view:
            self.unplugged.emit()

    def _follow_screens(self, gone: QScreen | None = None) -> None:
        before = self.choice.currentText()
        self.offer(gone)
        if self.choice.currentText() != before:
            self.place()


def _name(screen: QScreen) -> str:
    return f"Full screen on {screen.name() or 'the display'}"
