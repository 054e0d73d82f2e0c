"""The list of pages."""

from collections.abc import Sequence

from PySide6.QtCore import QSize
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QFrame, QLabel, QListWidget, QListWidgetItem

from desktop_app.theme.appearance import appearance
from desktop_app.widgets.controls import Label, themed_icon
from desktop_app.widgets.device_label import DeviceLabel
from desktop_app.widgets.layout import STRETCH, column, row
from resources import RESOURCES


class Sidebar(QFrame):
    def __init__(self, entries: Sequence[tuple[str, str, str]]) -> None:
        """Each entry is a page's title, icon and tooltip."""
        super().__init__()
        self._icons = [icon for _, icon, _ in entries]
        self.list = QListWidget()
        self.list.setAccessibleName("Pages")
        self.list.setIconSize(QSize(20, 20))
        for title, _, tooltip in entries:
            item = QListWidgetItem(title, self.list)
            item.setToolTip(tooltip)
            # The list places its rows before the style sheet's padding has reached it.
            item.setSizeHint(QSize(0, self.fontMetrics().height() + 26))
        self.recording = Label("● Recording", "alert")
        self.recording.hide()
        self.device = DeviceLabel()
        logo = QLabel()
        logo.setPixmap(QIcon(str(RESOURCES / "icons" / "voxlens.svg")).pixmap(26))
        brand = row(logo, Label("Voxlens", "heading"), STRETCH, gap=8)
        foot = column(self.recording, self.device, Label("For research only", "muted"))
        for part in (brand, foot):
            part.setContentsMargins(7, 0, 0, 0)
        layout = column(brand, self.list, foot, gap=18)
        layout.setContentsMargins(10, 18, 10, 18)
        self.setLayout(layout)
        self.setFixedWidth(max(168, foot.sizeHint().width() + 24))
        self._restyle()
        appearance().changed.connect(self._restyle)

    def _restyle(self) -> None:
        for place, name in enumerate(self._icons):
            self.list.item(place).setIcon(themed_icon(name, "accent"))
