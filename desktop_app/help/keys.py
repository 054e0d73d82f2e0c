"""The list of keyboard shortcuts."""

from PySide6.QtWidgets import QBoxLayout, QGridLayout, QWidget

from desktop_app.widgets.controls import Label, native_keys
from desktop_app.widgets.fields import section
from desktop_app.widgets.layout import STRETCH, column, row
from desktop_app.widgets.question import Question

WORDS = "Tab and Shift+Tab move the ring from control to control. Enter or Space presses a button."
KEY_WIDTH = 110
COLUMNS = (
    {
        "Anywhere": {
            "Ctrl+1 to 8": "Change page",
            "Ctrl+N": "New study",
            "Ctrl+Shift+O": "Open a study",
            "Ctrl+W": "Close the study",
            "Ctrl+O": "Open a file",
            "Ctrl+Z": "Undo",
            "F1": "Manual",
            "Ctrl+Q": "Quit",
        },
        "Live": {
            "Ctrl+R": "Start or stop a take",
            "Ctrl+B": "Record the baseline",
            "Ctrl+M": "Add a marker",
            "F5": "Look for microphones",
        },
    },
    {
        "Protocol": {
            "Ctrl+R": "Start or stop a step",
            "Ctrl+M": "Add a marker",
            "F7": "Go to the summary",
            "F6": "Show the participant’s view",
            "Esc": "Come back from it",
            "0 to 9, Enter": "Give a rating",
        },
        "Recordings": {"Space": "Play or pause", "?": "List the editor’s keys"},
        "Cohort": {
            "Ctrl+I": "Import",
            "Ctrl+R": "Remove the interviewer",
            "Alt+↑, Alt+↓": "Sort by this column",
            "Ctrl+F": "Filter",
            "F8": "Go to the worst recording",
        },
    },
    {
        "Evaluate": {
            "Ctrl+Return": "Evaluate",
            "Ctrl+S": "Save the report",
            "Ctrl+E": "Export",
            "Ctrl+C": "Copy a table’s rows",
        },
        "Plan": {
            "Ctrl+S": "Save the plan",
            "Ctrl+Shift+S": "Save the report",
            "Ctrl+V": "Paste cells or a table",
            "F2": "Edit a cell",
        },
    },
)


def show_keys(window: QWidget) -> None:
    columns = (column(*map(_group, each.items()), STRETCH, gap=16) for each in COLUMNS)
    dialog = Question(window, "Keyboard shortcuts", WORDS, row(*columns, gap=36))
    dialog.dismiss.become("Close")
    dialog.open()


def _group(group: tuple[str, dict[str, str]]) -> QBoxLayout:
    (title, actions), grid = group, QGridLayout()
    grid.setColumnMinimumWidth(0, KEY_WIDTH)
    grid.setColumnStretch(1, 1)
    for line, (keys, action) in enumerate(actions.items()):
        grid.addWidget(Label(native_keys(keys)), line, 0)
        grid.addWidget(Label(action, "muted"), line, 1)
    return section(title, grid)
