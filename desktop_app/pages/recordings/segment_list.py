"""Each segment's score, or why it has none."""

import math

from PySide6.QtCore import Signal

from desktop_app.jobs.tasks import Segment
from desktop_app.widgets.controls import Label
from desktop_app.widgets.layout import Card, column
from desktop_app.widgets.text_table import TextTable
from desktop_app.wording import clock, score_text, score_words

WIDTH = 290


class SegmentList(Card):
    chosen = Signal(float, float)

    def __init__(self) -> None:
        super().__init__()
        self.segments: list[Segment] = []
        self.advice = Label(role="muted", wrap=True)
        self.note = Label(wrap=True)
        """Of the selected segment, in full."""
        self.table = TextTable("Speech segments")
        self.table.selectionModel().selectionChanged.connect(self._choose)
        self.fill(column(Label("Speech segments", "heading"), self.advice, self.table, self.note))
        self.setFixedWidth(WIDTH)

    def show_segments(self, segments: list[Segment], advice: str) -> None:
        self.segments = segments
        self.advice.setText(advice)
        self.note.clear()
        rows = [(clock(each.start, 1), score_text(each.score), _note(each)) for each in segments]
        self.table.show_rows(("Start", "Score", "Note"), rows)

    def _choose(self) -> None:
        if rows := [index.row() for index in self.table.selectionModel().selectedRows()]:
            first, last = self.segments[min(rows)], self.segments[max(rows)]
            times = f"{clock(first.start, 1)} to {clock(last.end, 1)}"
            self.note.setText(f"{times}: {_note(first)}" if first is last else times)
            self.chosen.emit(first.start, last.end)


def _note(segment: Segment) -> str:
    meaning = segment.reason if math.isnan(segment.score) else score_words(segment.score)
    return f"{meaning.rstrip('.')}. {segment.warning}" if segment.warning else meaning
