"""Rows, columns and cards with the same spacing everywhere."""

from collections.abc import Iterator
from itertools import pairwise

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QBoxLayout,
    QFrame,
    QHBoxLayout,
    QLayout,
    QScrollArea,
    QVBoxLayout,
    QWidget,
)

GAP = 10
STRETCH = None
Part = QWidget | QLayout | None


def row(*parts: Part, grow: Part = None, gap: int = GAP) -> QBoxLayout:
    """`grow` is the part that takes the spare room, as each STRETCH does."""
    return _fill(QHBoxLayout(), parts, grow, gap)


def column(*parts: Part, grow: Part = None, gap: int = GAP) -> QBoxLayout:
    return _fill(QVBoxLayout(), parts, grow, gap)


def _fill(box: QBoxLayout, parts: tuple[Part, ...], grow: Part, gap: int) -> QBoxLayout:
    box.setContentsMargins(0, 0, 0, 0)
    box.setSpacing(gap)
    for part in parts:
        if part is None:
            box.addStretch(1)
        elif isinstance(part, QLayout):
            box.addLayout(part, int(part is grow))
        else:
            box.addWidget(part, int(part is grow))
    return box


def panel(layout: QLayout) -> QWidget:
    widget = QWidget()
    widget.setLayout(layout)
    return widget


def scrolling(layout: QLayout, name: str, tab_stop: bool = True) -> QScrollArea:
    """One whose content takes the keys itself need not be a `tab_stop`."""
    content = panel(layout)
    content.setObjectName("scrolled")
    area = QScrollArea()
    area.setWidgetResizable(True)
    area.setWidget(content)
    area.setAccessibleName(name)
    area.setProperty("tabStop", tab_stop)
    if not tab_stop:
        area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    return area


def order_tabbing(root: QWidget) -> None:
    """Make Tab follow the layout. Qt follows the order in which widgets got their parents."""
    for first, second in pairwise(_tab_stops(root)):
        QWidget.setTabOrder(first, second)


def focus_first(part: Part, otherwise: QWidget) -> None:
    """Give the keys to the first control of `part` that can take them."""
    usable = (each for each in _tab_stops(part) if each.isVisible() and each.isEnabled())
    next(usable, otherwise).setFocus()


def _tab_stops(part: QWidget | QLayout | None) -> Iterator[QWidget]:
    if isinstance(part, QLayout):
        for member in _members(part):
            yield from _tab_stops(member)
    elif isinstance(part, QScrollArea):
        if part.property("tabStop"):
            yield part
        yield from _tab_stops(part.widget())
    elif part and part.focusPolicy() & Qt.FocusPolicy.TabFocus:
        yield part
    elif part:
        yield from _tab_stops(part.layout())


def _members(layout: QLayout) -> list[QWidget | QLayout]:
    """Not by itemAt: PySide keeps an item's wrapper after Qt has deleted the item, and then hands
    it out for whatever Qt makes next at that address."""
    owner = layout.parentWidget()
    near = [*layout.children(), *(owner.children() if owner else ())]
    places = {layout.indexOf(each): each for each in near if isinstance(each, QWidget | QLayout)}
    return [places[place] for place in sorted(places) if place >= 0]


class Card(QFrame):
    def __init__(self, layout: QLayout | None = None, margin: int = 14) -> None:
        super().__init__()
        self._margin = margin
        if layout:
            self.fill(layout)

    def fill(self, layout: QLayout) -> None:
        layout.setContentsMargins(*[self._margin] * 4)
        self.setLayout(layout)
