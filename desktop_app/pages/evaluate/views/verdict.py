"""The verdict, the figures that it rests on, and the notices that go with them."""

from PySide6.QtWidgets import QWidget

from desktop_app.widgets.banner import Banner
from desktop_app.widgets.controls import ElidedLabel, IconLabel, Label
from desktop_app.widgets.layout import Card, column, row
from engine.reports import document
from engine.reports.results import Results
from engine.reports.sections.summary import verdict
from engine.reports.wording import counted


class VerdictView(QWidget):
    def __init__(self, results: Results) -> None:
        super().__init__()
        summary = next(block for block in verdict(results) if isinstance(block, document.Banner))
        self.banner = Banner(dismissible=False)
        counts = results.counts
        facts = (
            f"Predicting {results.target.name} in {results.cohort}: "
            f"{counted(counts.speakers, 'speaker')}, {counted(counts.recordings, 'recording')}."
        )
        self.notices = Label(" ".join((facts, *results.notices)), "muted", wrap=True)
        self.setLayout(
            column(
                self.banner,
                row(*map(_tile, summary.figures)),
                row(IconLabel(18, "information-outline"), self.notices, grow=self.notices),
            )
        )
        tone = "good" if summary.favourable else "warning"
        self.banner.tell(tone, summary.sentence, heading=summary.headline)


def _tile(figure: document.KeyFigure) -> Card:
    lines = ((figure.label, "muted"), (figure.value, "figure"), (figure.detail, "muted"))
    return Card(column(*(ElidedLabel(*line) for line in lines), gap=1), margin=10)
