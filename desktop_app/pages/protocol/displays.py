"""Choosing the participant's display, and keeping their window on one that is there."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QGuiApplication, QScreen
from PySide6.QtWidgets import QWidget

from desktop_app.state.settings import Settings
from desktop_app.widgets.controls import Button, Choice, Label
from desktop_app.widgets.layout import row

WINDOWED = "In a window"
IN_TURNS = "On this display, in turns"
SETTING = "participant_display"
WINDOW_SHARE = 0.65


class Displays(QWidget):
    """Displays are remembered by name: a QScreen dies when its display is unplugged.

    Where their view fills the assistant's own display, it is on show only in their turn.
    """

    changed = Signal()
    unplugged = Signal()

    def __init__(self, settings: Settings) -> None:
        super().__init__()
        self._settings = settings
        self._view: QWidget | None = None
        self._places: list[str] = []
        self._their_turn = False
        self.choice = Choice("The participant’s display")
        self.choice.setMinimumWidth(240)
        self.choice.activated.connect(self._choose)
        self._show = Button(
            "Show the participant’s view", self._show_view, "monitor-share", "quiet", "F6"
        )
        self._show.setEnabled(False)
        self.setLayout(row(Label("Participant’s view", "muted"), self.choice, self._show, gap=6))
        application = QGuiApplication.instance()
        assert isinstance(application, QGuiApplication)
        application.screenAdded.connect(self._add_screen)
        application.screenRemoved.connect(self._remove_screen)

    @property
    def shared(self) -> bool:
        """The participant looks at the same display as the assistant."""
        view = self._view
        return view is None or self.in_turns or _name(view.screen()) == _name(self.screen())

    @property
    def in_turns(self) -> bool:
        return self._chosen == _name(self.screen())

    @property
    def _chosen(self) -> str:
        return self._places[self.choice.currentIndex()] if self._places else ""

    def offer(self, gone: str = "") -> None:
        """The last choice if its display is there, and otherwise another display, or this one."""
        names = [name for name in map(_name, QGuiApplication.screens()) if name != gone]
        here, last = _name(self.screen()), self._settings.get(SETTING)
        others = [name for name in names if name != here]
        # With one display left, the assistant's window is on its way to it, and must be seen.
        fallback = others[0] if len(names) > 1 and others else WINDOWED if gone else here
        self._places = [WINDOWED, *names]
        shown = {place: IN_TURNS if place == here else place for place in self._places}
        self.choice.offer([*shown.values()], shown.get(last) or shown.get(fallback, WINDOWED))
        self.changed.emit()

    def adopt(self, view: QWidget | None) -> None:
        self._view, self._their_turn = view, False
        self._show.setEnabled(view is not None)
        if view:
            view.winId()  # It has no window handle before that, or before it is shown.
            self.place()
            once = Qt.ConnectionType.UniqueConnection
            for window in (view, self.window()):
                window.windowHandle().screenChanged.connect(self._notice_move, once)

    def give_turn(self, theirs: bool) -> None:
        """Whether the participant has something to read or answer."""
        before, self._their_turn = self._their_turn, theirs
        if not (view := self._view):
            return
        unseen = view.isHidden() or view.isMinimized()
        if (theirs and unseen) or (self.in_turns and theirs != before):
            self.place()
        elif theirs and self.shared:
            view.raise_()

    def come_back(self) -> None:
        """Only where their view covers the assistant's window: a participant may press any key."""
        if self.in_turns:
            self.give_turn(False)
        elif self.shared:
            self.choice.setCurrentIndex(0)
            self.place()
            self.window().activateWindow()

    def place(self) -> None:
        if not (view := self._view):
            return
        chosen, covers = self._chosen, self.in_turns
        screen = next((each for each in QGuiApplication.screens() if _name(each) == chosen), None)
        # The keyboard stays with the assistant, unless their window is about to be covered.
        view.setAttribute(Qt.WidgetAttribute.WA_ShowWithoutActivating, not covers)
        if view.isFullScreen():
            # While it is on show, the window manager decides where it goes next.
            view.hide()
            view.setWindowState(Qt.WindowState.WindowNoState)
            here = self.screen().availableGeometry()
            view.resize(here.size() * WINDOW_SHARE)
            view.move(here.center() - view.rect().center())
        if covers and not self._their_turn:
            view.hide()
        elif screen:
            view.setScreen(screen)
            view.move(screen.geometry().topLeft())
            view.showFullScreen()
        else:
            view.showNormal()
        view.raise_()
        if screen:
            (view if covers and self._their_turn else self.window()).activateWindow()
        self.changed.emit()

    def _show_view(self) -> None:
        self._their_turn = True
        self.place()

    def _choose(self) -> None:
        self._settings.set(SETTING, self._chosen)
        self.place()
        self.changed.emit()

    def _notice_move(self) -> None:
        self.changed.emit()

    def _add_screen(self) -> None:
        self._follow_screens()

    def _remove_screen(self, gone: QScreen) -> None:
        """The system would move the full-screen view on top of the assistant's controls."""
        theirs = self._chosen == _name(gone)
        self._follow_screens(_name(gone))
        if theirs and self._view:
            self.unplugged.emit()

    def _follow_screens(self, gone: str = "") -> None:
        before = self._chosen
        self.offer(gone)
        if self._chosen != before:
            self.place()


def _name(screen: QScreen) -> str:
    return f"Full screen on {screen.name() or 'the display'}"
