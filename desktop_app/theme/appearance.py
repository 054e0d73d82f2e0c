"""Applying light or dark to the whole application."""

from dataclasses import asdict
from functools import cache
from pathlib import Path
from string import Template

from PySide6.QtCore import QEvent, QObject, Qt, Signal
from PySide6.QtGui import QColor, QPalette
from PySide6.QtWidgets import QApplication, QWidget
from shiboken6 import isValid

from desktop_app.jobs.building import Building
from desktop_app.theme.colours import DARK, LIGHT, Colours
from resources import RESOURCES

SCHEMES = {
    "System": Qt.ColorScheme.Unknown,
    "Light": Qt.ColorScheme.Light,
    "Dark": Qt.ColorScheme.Dark,
}


class Appearance(QObject):
    changed = Signal()
    """For what a style sheet cannot colour: icons and plots."""

    def __init__(self) -> None:
        super().__init__()
        self.colours = LIGHT
        self._scheme = Qt.ColorScheme.Unknown
        QApplication.setStyle("Fusion")
        QApplication.styleHints().colorSchemeChanged.connect(self._apply)

    def choose(self, name: str) -> None:
        self._scheme = SCHEMES.get(name, Qt.ColorScheme.Unknown)
        # This colours the title bar, where the platform heeds it.
        QApplication.styleHints().setColorScheme(self._scheme)
        self._apply()

    def _apply(self) -> None:
        scheme = self._scheme
        if scheme == Qt.ColorScheme.Unknown:
            scheme = QApplication.styleHints().colorScheme()
        self.colours = DARK if scheme == Qt.ColorScheme.Dark else LIGHT
        sheet = Template(Path(__file__).with_name("style.qss").read_text(encoding="utf-8"))
        application = QApplication.instance()
        assert isinstance(application, QApplication)
        # Qt would restyle at once each widget whose rules it remembers. This makes it forget them.
        application.style().unpolish(application)
        application.setPalette(_palette(self.colours))
        application.setStyleSheet(
            sheet.substitute(asdict(self.colours), icons=(RESOURCES / "icons").as_posix())
        )
        self.changed.emit()
        on_show_first = sorted(application.allWidgets(), key=QWidget.isVisible, reverse=True)
        Building(self, map(_restyle, on_show_first))


@cache
def appearance() -> Appearance:
    return Appearance()


def _restyle(widget: QWidget) -> None:
    if isValid(widget) and widget.testAttribute(Qt.WidgetAttribute.WA_WState_Polished):
        QWidget.style(widget).polish(widget)
        QApplication.sendEvent(widget, QEvent(QEvent.Type.StyleChange))


def _palette(colours: Colours) -> QPalette:
    palette, role = QPalette(QColor(colours.field), QColor(colours.window)), QPalette.ColorRole
    for text in (role.WindowText, role.Text, role.ButtonText):
        palette.setColor(text, colours.text)
        palette.setColor(QPalette.ColorGroup.Disabled, text, colours.disabled)
    palette.setColor(role.Base, colours.card)
    palette.setColor(role.PlaceholderText, colours.muted)
    palette.setColor(role.Highlight, colours.accent)
    palette.setColor(role.HighlightedText, colours.on_accent)
    return palette
