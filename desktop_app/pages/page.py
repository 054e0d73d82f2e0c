"""What the window expects of a page."""

from collections.abc import Collection
from pathlib import Path
from typing import ClassVar

from PySide6.QtWidgets import QWidget

from desktop_app.pages.focus_keeper import FocusKeeper
from desktop_app.state.workspace import Workspace
from desktop_app.widgets.banner import Banner
from desktop_app.widgets.controls import ElidedLabel
from desktop_app.widgets.dialogs import ask_file
from desktop_app.widgets.layout import Part, column, focus_first, row


class Page(QWidget):
    title: ClassVar[str]
    icon: ClassVar[str]
    """A Material Design icon's name."""
    purpose: ClassVar[str]
    suffixes: ClassVar[Collection[str]] = ()
    """Of the files that `open` takes."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self.workspace = workspace
        self.banner = Banner()
        self.subtitle = ElidedLabel(self.purpose, "muted")
        self.setAccessibleName(self.title)

    def arrange(self, actions: list[Part], *parts: Part, grow: Part) -> None:
        """Put the title with `actions` beside it, then the banner, then `parts`."""
        titles = column(ElidedLabel(self.title, "title"), self.subtitle, gap=1)
        layout = column(row(titles, *actions, grow=titles), self.banner, *parts, grow=grow)
        layout.setContentsMargins(18, 12, 18, 12)
        self.setLayout(layout)
        self._body = grow
        FocusKeeper(self, self.take_keys)

    def choose_file(self) -> None:
        if path := ask_file(self, self.workspace.settings, "Open", self.suffixes):
            self.open(path)

    def open(self, path: Path) -> None:
        """Show a file. Only a page with `suffixes` is asked to."""

    def shut_down(self) -> None:
        """Let go of devices as the window closes. The window itself stops every job."""

    def take_keys(self) -> None:
        """Give the focus to whatever the page's keys act on."""
        focus_first(self._body, otherwise=self)
