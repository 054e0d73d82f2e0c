"""The Edit and View menus."""

from collections.abc import Callable, Mapping
from functools import partial

from PySide6.QtCore import QObject
from PySide6.QtGui import QActionGroup, QKeySequence, QUndoGroup, QUndoStack
from PySide6.QtWidgets import QMenu

from desktop_app.state.settings import Settings
from desktop_app.theme.appearance import SCHEMES, appearance


class Undoing(QUndoGroup):
    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._no_history = QUndoStack(parent)

    def offer(self, history: QUndoStack | None) -> None:
        history = self._no_history if history is None else history
        self.addStack(history)
        self.setActiveStack(history)

    def fill(self, menu: QMenu) -> None:
        for action, shortcut in (
            (self.createUndoAction(menu, "&Undo"), QKeySequence.StandardKey.Undo),
            (self.createRedoAction(menu, "&Redo"), QKeySequence.StandardKey.Redo),
        ):
            action.setShortcuts(shortcut)
            menu.addAction(action)


def fill_view(menu: QMenu, pages: Mapping[str, Callable[[], object]], settings: Settings) -> None:
    """`pages` has, by title, what shows each."""
    for number, (title, show) in enumerate(pages.items(), 1):
        menu.addAction(title, QKeySequence(f"Ctrl+{number}"), show)
    menu.addSeparator()
    schemes, group = menu.addMenu("&Appearance"), QActionGroup(menu)
    for name in SCHEMES:
        action = schemes.addAction(name, partial(_choose_appearance, settings, name))
        action.setCheckable(True)
        action.setChecked(name == settings.get("appearance", "System"))
        group.addAction(action)


def _choose_appearance(settings: Settings, name: str) -> None:
    settings.set("appearance", name)
    appearance().choose(name)
