"""What each key and gesture does."""

from collections.abc import Iterator

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QGridLayout, QScrollArea

from desktop_app.jobs.building import Building
from desktop_app.pages.recordings.commands import Command, Commands
from desktop_app.widgets.controls import Label, native_keys
from desktop_app.widgets.layout import scrolling

CURSOR = [("Move the cursor", "← →"), ("Select", "Shift+← →"), ("Turn the page", "PgUp PgDn")]
LABELS = [("Give a label", "1 to 9"), ("Clear the label", "0"), ("Undo", "Ctrl+Z")]
STUDY = [
    ("Search labels", "Ctrl+F"),
    ("Previous recording", "Ctrl+PgUp"),
    ("Next recording", "Ctrl+PgDn"),
    ("Use as calm baseline", "Ctrl+B"),
]
MOUSE = [
    ("Zoom", "Wheel"),
    ("Pan", "Shift+wheel"),
    ("Add, move or resize", "Drag in a tier"),
    ("Part two that touch", "Ctrl+drag"),
    ("Type the label", "Double-click"),
    ("More", "Right-click"),
]


def key_list(commands: Commands) -> QScrollArea:
    groups = {
        "Listen": _rows(commands.listening),
        "Edit": _rows(commands.editing) + LABELS,
        "Move": CURSOR + _rows(commands.moving),
        "Adjust": _rows(commands.adjusting),
        "Tiers": _rows(commands.tiers),
        "Study": STUDY,
        "Mouse": MOUSE,
    }
    grid = QGridLayout()
    grid.setContentsMargins(0, 8, 4, 0)
    grid.setSpacing(3)
    grid.setColumnStretch(0, 1)
    area = scrolling(grid, "Keys")
    Building(area, _fill(grid, groups))
    return area


def _fill(grid: QGridLayout, groups: dict[str, list[tuple[str, str]]]) -> Iterator[None]:
    for title, rows in groups.items():
        heading = Label(title, "strong")
        heading.setContentsMargins(0, 8 * bool(grid.count()), 0, 0)
        grid.addWidget(heading, grid.rowCount(), 0)
        for text, keys in rows:
            line = grid.rowCount()
            grid.addWidget(Label(text, "muted", wrap=True), line, 0)
            grid.addWidget(Label(native_keys(keys)), line, 1, Qt.AlignmentFlag.AlignRight)
        yield


def _rows(commands: list[Command]) -> list[tuple[str, str]]:
    return [(each.text.rstrip("…"), each.shown_keys) for each in commands if each.keys]
