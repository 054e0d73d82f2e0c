"""What a page shows in place of content: what to do next."""

from PySide6.QtCore import Qt

from desktop_app.widgets.controls import Button, IconLabel, Label
from desktop_app.widgets.layout import STRETCH, Card, column, row

TEXT_WIDTH = 500


class EmptyState(Card):
    def __init__(self, icon: str, heading: str, advice: str, *buttons: Button) -> None:
        title, words = Label(heading, "heading"), Label(advice, "muted", wrap=True)
        title.setAlignment(Qt.AlignmentFlag.AlignCenter)
        words.setAlignment(Qt.AlignmentFlag.AlignCenter)
        words.setFixedWidth(TEXT_WIDTH)
        super().__init__(
            column(
                STRETCH,
                row(STRETCH, IconLabel(56, icon, "accent"), STRETCH),
                title,
                row(STRETCH, words, STRETCH),
                row(STRETCH, *buttons, STRETCH),
                STRETCH,
                gap=16,
            )
        )
