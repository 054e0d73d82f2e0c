"""The sections of a form that stands beside its outcome."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QScrollArea

from desktop_app.widgets.layout import STRETCH, Part, column, scrolling


def side_form(name: str, *sections: Part) -> QScrollArea:
    content = column(*sections, STRETCH, gap=14)
    content.setContentsMargins(0, 0, 4, 0)
    area = scrolling(content, name, tab_stop=False)
    area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    return area
