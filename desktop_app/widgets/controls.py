"""Labels, buttons and boxes in the house style. Text is always shown as typed, never as markup."""

import html
from collections.abc import Callable

import qtawesome
from PySide6.QtCore import Qt
from PySide6.QtGui import QIcon, QKeySequence, QPainter, QPaintEvent
from PySide6.QtWidgets import (
    QComboBox,
    QLabel,
    QLineEdit,
    QMenu,
    QPushButton,
    QSizePolicy,
    QStyledItemDelegate,
    QWidget,
)

from desktop_app.theme.appearance import appearance


def set_style(widget: QWidget, name: str, value: str) -> None:
    """Set a property that the style sheet selects on."""
    if widget.property(name) != value:
        widget.setProperty(name, value)
        widget.style().unpolish(widget)
        widget.style().polish(widget)


def plain_tooltip(text: str) -> str:
    """Tooltips have no plain mode, and guess whether their text is HTML."""
    return f"<qt>{html.escape(text)}</qt>" if text else ""


def native_keys(text: str) -> str:
    """With Ctrl as this system's keyboards name it, which on macOS is ⌘."""
    control = QKeySequence("Ctrl+A").toString(QKeySequence.SequenceFormat.NativeText)[:-1]
    return text.replace("Ctrl+", control)


def themed_icon(name: str, colour: str = "text") -> QIcon:
    colours = appearance().colours
    return qtawesome.icon(
        f"mdi6.{name}", color=getattr(colours, colour), color_disabled=colours.disabled
    )


class Label(QLabel):
    def __init__(self, text: str = "", role: str = "", wrap: bool = False) -> None:
        super().__init__()
        self.setTextFormat(Qt.TextFormat.PlainText)
        self.setText(text)
        self.setProperty("role", role)
        self.setWordWrap(wrap)
        if wrap:
            self.setMinimumWidth(1)  # One long word, such as a path, must not widen the window.


class ElidedLabel(Label):
    """One line, which loses its middle where there is too little room."""

    def __init__(self, text: str = "", role: str = "") -> None:
        super().__init__(text, role)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)

    def setText(self, text: str) -> None:
        super().setText(text)
        self.setToolTip(plain_tooltip(text))

    def paintEvent(self, event: QPaintEvent) -> None:
        text = self.fontMetrics().elidedText(
            self.text(), Qt.TextElideMode.ElideMiddle, self.width()
        )
        with QPainter(self) as painter:
            painter.drawText(self.rect(), self.alignment(), text)


class IconLabel(qtawesome.IconWidget):
    def __init__(self, size: int, name: str = "", colour: str = "muted") -> None:
        super().__init__()
        self.setFixedSize(size, size)
        self.setIconSize(self.size())
        self.show_icon(name, colour)
        appearance().changed.connect(self._restyle)

    def show_icon(self, name: str, colour: str) -> None:
        self._name, self._colour = name, colour
        self._restyle()

    def _restyle(self) -> None:
        if self._name:
            self.setIcon(themed_icon(self._name, self._colour))


class Button(QPushButton):
    """`role` is "", "primary", "danger", or "quiet" for an icon whose text is only a tooltip."""

    def __init__(
        self,
        text: str,
        action: Callable[[], object],
        icon: str = "",
        role: str = "",
        keys: str | QKeySequence.StandardKey = "",
    ) -> None:
        super().__init__()
        self._keys = QKeySequence(keys)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setAutoDefault(True)  # Outside a dialog, Qt would let only Space press it.
        self.clicked.connect(lambda: action())
        self.become(text, icon, role)
        appearance().changed.connect(self._restyle)

    def become(self, text: str, icon: str = "", role: str = "") -> None:
        self._icon = icon
        # A style sheet cannot set the gap after an icon.
        self.setText("" if role == "quiet" else f" {text}" if icon else text)
        self.setShortcut(self._keys)  # Setting the text clears it.
        self.setAccessibleName(text)
        keys = self._keys.toString(QKeySequence.SequenceFormat.NativeText)
        self.setToolTip(f"{text} ({keys})" if keys else text if role == "quiet" else "")
        set_style(self, "role", role)
        self._restyle()

    def _restyle(self) -> None:
        filled = self.property("role") in ("primary", "danger")
        colour = "on_accent" if filled else "text"
        self.setIcon(themed_icon(self._icon, colour) if self._icon else QIcon())


def menu_button(text: str, icon: str, menu: QMenu, keys: str = "") -> Button:
    button = Button(text, lambda: None, icon, keys=keys)
    button.setMenu(menu)
    return button


def text_field(name: str, text: str = "", placeholder: str = "") -> QLineEdit:
    field = QLineEdit(text, placeholderText=placeholder)
    field.setAccessibleName(name)
    return field


class Choice(QComboBox):
    """A drop-down list whose width does not depend on what users have named things."""

    def __init__(self, name: str, placeholder: str = "") -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setPlaceholderText(placeholder)
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.setMinimumContentsLength(6)
        self.setItemDelegate(QStyledItemDelegate(self))  # The default one ignores style sheets.

    def offer(self, options: list[str], chosen: str | None) -> None:
        self.clear()
        self.addItems(options)
        self.setCurrentIndex(options.index(chosen) if chosen in options else -1)
