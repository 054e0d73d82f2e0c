"""Where takes are saved."""

from pathlib import Path

from PySide6.QtWidgets import QWidget

from desktop_app.state.settings import Settings
from desktop_app.widgets.controls import Button, ElidedLabel, IconLabel
from desktop_app.widgets.dialogs import ask_folder, open_outside
from desktop_app.widgets.layout import row


class FolderBar(QWidget):
    def __init__(self, settings: Settings) -> None:
        super().__init__()
        self._settings = settings
        self._name = ElidedLabel(role="muted")
        self.change = Button("Change folder…", self.choose)
        show = Button("Show the folder", self._show, "open-in-new", "quiet")
        icon = IconLabel(18, "folder-outline")
        self.setLayout(row(icon, self._name, show, self.change, grow=self._name))
        self._refresh()

    def choose(self) -> None:
        if folder := ask_folder(self, "Choose where takes are saved", self._settings.takes_folder):
            self._settings.set("takes_folder", folder)
            self._refresh()

    def _refresh(self) -> None:
        folder = self._settings.takes_folder
        if folder.is_relative_to(Path.home()):
            folder = "~" / folder.relative_to(Path.home())
        self._name.setText(f"Takes are saved in {folder}")

    def _show(self) -> None:
        folder = self._settings.takes_folder
        # It is made with the first take.
        open_outside(folder if folder.is_dir() else folder.parent)
