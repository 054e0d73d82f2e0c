"""Telling groups apart in a plot, and the key that says which is which."""

from collections.abc import Sequence

from PySide6.QtWidgets import QSizePolicy, QWidget

from desktop_app.pages.evaluate.views.interval_plot import shortened
from desktop_app.widgets.controls import IconLabel, Label
from desktop_app.widgets.layout import STRETCH, column, panel, row

# Shapes differ as well as colours: a field of Colours, pyqtgraph's symbol, and the key's icon.
MARKS = (
    ("blue", "o", "circle"),
    ("orange", "t1", "triangle"),
    ("green", "s", "square"),
    ("pink", "d", "rhombus"),
    ("gold", "t", "triangle-down"),
    ("text", "+", "plus-thick"),
    ("disabled", "star", "star"),
)
KEY_CHARACTERS = 38
"""Of one line of a key."""


def marks_key(name: str, groups: Sequence[str]) -> QWidget:
    """Set in lines, since a column is too narrow for many groups side by side."""
    title = f"{shortened(name, 16)}:"
    lines, used = [row(Label(title), gap=3)], len(title)
    entries = [(mark, shortened(group, 18)) for mark, group in zip(MARKS, groups, strict=False)]
    for (colour, _, icon), text in entries:
        used += len(text) + 3
        if used > KEY_CHARACTERS:
            lines.append(row(gap=3))
            used = len(text) + 3
        lines[-1].addSpacing(3)
        lines[-1].addWidget(IconLabel(11, icon, colour))
        lines[-1].addWidget(Label(text, "muted"))
    if len(groups) > len(MARKS):
        lines.append(
            row(Label(f"and {len(groups) - len(MARKS):,} more, whose marks repeat", "muted"))
        )
    for line in lines:
        line.addStretch(1)
    key = panel(column(*lines, STRETCH, gap=0))
    key.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
    return key
