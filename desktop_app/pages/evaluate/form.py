"""The choices that make an evaluation or an audit."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from desktop_app.jobs.tasks import Request
from desktop_app.pages.evaluate.confound_list import ConfoundList
from desktop_app.pages.evaluate.more_options import MoreOptions, chosen_column
from desktop_app.pages.evaluate.ways import Way, WayFields
from desktop_app.state.settings import Settings
from desktop_app.widgets.controls import Button, Choice, Label
from desktop_app.widgets.fields import Fields, section
from desktop_app.widgets.layout import Card, column, order_tabbing
from desktop_app.widgets.side_form import side_form
from engine.errors import VoxlensError
from engine.text import column_key

if TYPE_CHECKING:
    from engine.workflows.describe import ColumnSummary, TableSummary

WIDTH = 290
AUTOMATIC = "Automatic"
ABOUT_THE_AUDIO = ("start", "end", "baseline")


class EvaluationForm(Card):
    def __init__(self, settings: Settings, run: Callable[[], None]) -> None:
        super().__init__()
        self._columns: dict[str, ColumnSummary] = {}
        self.note = Label(role="muted", wrap=True)
        self.note.hide()
        self.ways = WayFields(settings)
        self.target = Choice("Target", "Choose a column")
        self.positive = Choice("Positive class")
        self.positive.setEditable(True)  # The summary names only a few of a column's values.
        self.positive.setToolTip("The class that high scores stand for.")
        self.confounds = ConfoundList()
        self.more = MoreOptions()
        self.run = Button("Evaluate", run, "play", "primary", "Ctrl+Return")
        area = side_form(
            "Options",
            self.ways,
            self.more.folds_note,
            section("What to predict", Fields(self.target, self.positive)),
            section(
                "Confounds",
                Label("What a model might hear instead.", "muted", wrap=True),
                self.confounds,
            ),
            self.more,
        )
        self.fill(column(area, self.note, self.run))
        self.setFixedWidth(WIDTH)
        self.ways.changed.connect(self._suit_way)
        self.ways.recipe.changed.connect(self._suit_recipes)
        self.target.currentIndexChanged.connect(self._offer_classes)
        for choice in (self.target, self.more.file, self.more.speaker):
            choice.currentIndexChanged.connect(self._withdraw_used_columns)

    def offer(self, summary: TableSummary, recipes: list[str]) -> None:
        reserved = ABOUT_THE_AUDIO if summary.file_column else ()
        columns = [c for c in summary.columns if c.filled and column_key(c.name) not in reserved]
        self._columns = {each.name: each for each in (*columns, *summary.tiers)}
        self.confounds.offer(columns, summary.likely_confounds)
        self.target.offer(list(self._columns), next(iter(summary.likely_targets), None))
        self.more.offer(summary)
        self.ways.offer(summary, recipes)
        order_tabbing(self)

    def show_note(self, words: str) -> None:
        self.note.setText(words)
        self.note.setVisible(bool(words))

    def request(self, table: Path) -> Request:
        positive = self.positive.currentText().strip()
        options = {
            "target": chosen_column(self.target, "what to predict"),
            "positive": None if positive in (AUTOMATIC, "") else positive,
            "confounds": self.confounds.specs,
            **self.ways.options(),
            **self.more.options(),
        }
        audit = self.ways.way is Way.AUDIT
        # The engine would say so too, but in the command line's terms.
        if not self.confounds.specs and (audit or "remedies" in options):
            needy = "An audit" if audit else "A remedy"
            raise VoxlensError(f"{needy} needs a confound. Tick one, such as sex or age.")
        return Request(table, options, has_audio=not audit)

    def _suit_way(self) -> None:
        audit = self.ways.way is Way.AUDIT
        self.more.suit(self.ways.way, has_scores=not audit or bool(self.ways.score_column))
        several = self.ways.way is Way.RECIPE and len(self.ways.recipe.chosen) > 1
        self.run.become(
            "Audit" if audit else "Compare" if several else "Evaluate", "play", "primary"
        )
        self._withdraw_used_columns()

    def _suit_recipes(self) -> None:
        self.more.prefer_folds(self.ways.recipe.mixes_splits)

    def _offer_classes(self) -> None:
        target = self._columns.get(self.target.currentText())
        self.positive.offer([AUTOMATIC, *(target.examples if target else ())], AUTOMATIC)

    def _withdraw_used_columns(self) -> None:
        used = {self.target.currentText(), self.ways.score_column or ""}
        self.confounds.leave_out(used | self.more.used_columns)
