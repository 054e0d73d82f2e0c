"""The key to a plot's colours, as ordinary text beside it."""

from PySide6.QtWidgets import QBoxLayout

from desktop_app.widgets.controls import IconLabel, Label
from desktop_app.widgets.layout import STRETCH, row

SCORE_KEY = (
    ("square-rounded", "speech_fill", "Speech"),
    ("square-rounded", "baseline_fill", "Calm baseline"),
    ("circle-medium", "blue", "Not raised"),
    ("triangle-small-up", "orange", "Raised (0.5 or more)"),
)


def legend(*entries: tuple[str, str, str]) -> QBoxLayout:
    """Each entry is an icon, a field of Colours and a meaning."""
    pairs = [
        row(IconLabel(18, icon, colour), Label(text, "muted"), gap=3)
        for icon, colour, text in entries
    ]
    return row(STRETCH, *pairs, gap=14)
