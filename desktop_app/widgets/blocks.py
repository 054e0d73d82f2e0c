"""The report's blocks as widgets, so that the window and the report say the same thing."""

from collections.abc import Iterable, Iterator
from functools import partial

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QGuiApplication, QKeyEvent, QKeySequence
from PySide6.QtWidgets import QBoxLayout, QSizePolicy, QWidget

from desktop_app.jobs.building import Building
from desktop_app.widgets.banner import Banner, Remedies
from desktop_app.widgets.controls import ElidedLabel, Label
from desktop_app.widgets.layout import STRETCH, Card, Part, column, row, scrolling
from desktop_app.widgets.text_table import WIDEST_COLUMN, TextTable
from engine.reports import document

TERM_WIDTH = 150


class WholeTable(TextTable):
    """As tall as its rows, for a page that scrolls as one. Copying takes the selected rows."""

    def __init__(self, source: document.Table) -> None:
        two_lines = any("\n" in cell for cells in source.rows for cell in cells)
        super().__init__(source.caption, lines=2 if two_lines else 1)
        self.show_rows(source.header, source.rows)
        self.setWordWrap(True)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        for place in range(len(source.header)):
            self.resizeColumnToContents(place)
            # The style sheet's padding is not yet counted.
            self.setColumnWidth(place, min(self.columnWidth(place), WIDEST_COLUMN) + 20)
        for place in range(len(source.rows)):
            self.setRowHeight(place, max(self.rowHeight(place), self.sizeHintForRow(place) + 12))

    def sizeHint(self) -> QSize:
        parts = (self.horizontalHeader(), self.horizontalScrollBar())
        height = self.verticalHeader().length() + sum(part.sizeHint().height() for part in parts)
        return QSize(super().sizeHint().width(), height + 2 * self.frameWidth())

    def minimumSizeHint(self) -> QSize:
        return QSize(0, self.sizeHint().height())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if not event.matches(QKeySequence.StandardKey.Copy):
            super().keyPressEvent(event)
            return
        chosen = sorted(index.row() for index in self.selectionModel().selectedRows())
        lines = ("\t".join(" ".join(cell.split()) for cell in self.rows[at]) for at in chosen)
        QGuiApplication.clipboard().setText("\n".join(lines))


def block_page(name: str, *parts: Part, later: Iterable[QWidget | QBoxLayout] = ()) -> QWidget:
    """The `later` parts are built once the page is there, between the window's other events."""
    layout = column(*parts, STRETCH, gap=20)
    layout.setContentsMargins(8, 12, 8, 8)
    page = scrolling(layout, name)
    if later:
        Building(page, map(partial(_add_above_stretch, layout), later))
    return page


def _add_above_stretch(layout: QBoxLayout, part: QWidget | QBoxLayout) -> None:
    if isinstance(part, QWidget):
        layout.insertWidget(layout.count() - 1, part)
    else:
        layout.insertLayout(layout.count() - 1, part)


def drawn(*sections: Iterable[document.Block]) -> Iterator[QBoxLayout]:
    """Words and tables. The window draws its own charts, in its own colours."""
    for block in (block for blocks in sections for block in blocks):
        match block:
            case document.Paragraph(text):
                yield column(_words(text))
            case document.Facts(items):
                yield column(*(_fact(*item) for item in items), gap=8)
            case document.Table():
                note = [_words(block.note, "muted")] if block.note else []
                yield column(_words(block.caption, "strong"), WholeTable(block), *note, gap=2)


def tiles(figures: Iterable[document.KeyFigure]) -> QBoxLayout:
    def tile(figure: document.KeyFigure) -> Card:
        lines = ((figure.label, "muted"), (figure.value, "figure"), (figure.detail, "muted"))
        return Card(column(*(ElidedLabel(*line) for line in lines), gap=1), margin=10)

    return row(*map(tile, figures))


def conclusion(blocks: Iterable[document.Block]) -> document.Banner:
    return next(block for block in blocks if isinstance(block, document.Banner))


def announce(banner: Banner, summary: document.Banner, offers: Remedies | None = None) -> None:
    tone = "good" if summary.favourable else "warning"
    banner.tell(tone, summary.sentence, offers, heading=summary.headline)


def _fact(term: str, meaning: str) -> QBoxLayout:
    name, words = _words(term, "strong"), _words(meaning)
    name.setFixedWidth(TERM_WIDTH)
    for label in (name, words):
        label.setAlignment(Qt.AlignmentFlag.AlignTop)
    return row(name, words, grow=words)


def _words(text: str, role: str = "") -> Label:
    label = Label(text, role, wrap=True)
    label.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
    return label
