"""A model's card: its notice first, then its figures, its cautions and the rest."""

from collections.abc import Iterator

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QWidget

from desktop_app.jobs.model_tasks import CardWords
from desktop_app.widgets.banner import Banner
from desktop_app.widgets.blocks import block_page, drawn, tiles
from desktop_app.widgets.controls import Button, ElidedLabel
from desktop_app.widgets.layout import STRETCH, Part, column, panel, row

DIALOG_SIZE = (820, 620)


def card_view(words: CardWords, *warnings: str) -> QWidget:
    """`warnings` go above it all."""
    return block_page("Model card", *_parts(words, warnings))


def note(tone: str, message: str, heading: str = "") -> QWidget:
    """A banner that is a lasting part of a view."""
    banner = Banner(dismissible=False)
    holder = panel(column(banner))  # Shown with no parent, it would be a window for a moment.
    banner.tell(tone, message, heading=heading)
    return holder


def _parts(words: CardWords, warnings: tuple[str, ...]) -> Iterator[Part]:
    card = words.card
    yield column(*(note("error", each) for each in warnings), note("info", card.notice), gap=6)
    if words.figures:
        yield tiles(words.figures)
    if card.trial and card.trial.cautions:
        yield note("warning", "\n".join(card.trial.cautions), "Cautions")
    yield from drawn(words.blocks)


class CardDialog(QDialog):
    """It leaves the window usable, since a take may be under way."""

    def __init__(self, parent: QWidget, words: CardWords) -> None:
        super().__init__(parent)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setWindowTitle("Model card")
        view = card_view(words)
        closing = row(STRETCH, Button("Close", self.reject))
        layout = column(ElidedLabel(words.card.name, "title"), view, closing, grow=view)
        layout.setContentsMargins(16, 14, 16, 14)
        self.setLayout(layout)
        self.resize(*DIALOG_SIZE)
