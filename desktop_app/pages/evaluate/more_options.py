"""The choices that most evaluations leave alone: folds, rows, remedies and the columns' roles."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from PySide6.QtWidgets import QCheckBox, QSpinBox

from desktop_app.pages.evaluate.row_filter import RowFilter
from desktop_app.pages.evaluate.ways import Way
from desktop_app.widgets.controls import Choice, Label
from desktop_app.widgets.fields import Fields, FoldAway, section
from desktop_app.widgets.layout import column, panel
from engine.errors import VoxlensError

if TYPE_CHECKING:
    from engine.workflows.describe import TableSummary

BY_RECIPE = "The recipe’s way, or 5 folds"
BY_NUMBER, BY_SPEAKER = "A number of folds", "One speaker at a time"
BY_COLUMN, BY_SPLIT = "Folds from a column", "Train and test from a column"
USUAL_FOLDS = 5
FOLDS_INSTEAD = (
    "Only some of these recipes have a split of their own, so folds are used for all: see More "
    "options. On the command line, add --folds."
)
NO_WEIGHTS = "None"
REMEDIES = {
    "reweight": "Reweight the groups",
    "match": "Keep a matched subset",
    "remove": "Remove them from the features",
}


class MoreOptions(FoldAway):
    def __init__(self) -> None:
        self.splitting = Choice("How speakers are split")
        self.folds_note = Label(FOLDS_INSTEAD, "muted", wrap=True)
        """On show while the split is the form's own choice. The form places it."""
        self.folds_note.hide()
        self.folds = QSpinBox(minimum=2, maximum=100, value=USUAL_FOLDS)
        self.folds.setAccessibleName("Folds")
        self.folds.setToolTip("Speakers are split into this many parts, each tested in turn.")
        self.fold_column = Choice("Column", "Choose a column")
        self.rows = RowFilter()
        self.remedies = {name: QCheckBox(text) for name, text in REMEDIES.items()}
        self.file = Choice("Audio files", "Choose a column")
        self.speaker = Choice("Speakers")
        self.weight = Choice("Weights")
        self._split_fields = Fields(self.folds, self.fold_column)
        self._column_fields = Fields(self.file, self.speaker, self.weight)
        advice = Label("Each gives figures before and after.", "muted", wrap=True)
        self._remedy_section = panel(
            section("Remedies for the confounds", advice, column(*self.remedies.values(), gap=1))
        )
        content = column(
            section("How speakers are split", self.splitting, self._split_fields),
            self.rows,
            self._remedy_section,
            section("Columns", self._column_fields),
            gap=16,
        )
        super().__init__("More options", content)
        self._way = Way.RECIPE
        self.splitting.currentIndexChanged.connect(self._show_split_fields)
        for chosen in (self.splitting.activated, self.folds.valueChanged):
            chosen.connect(self.folds_note.hide)

    @property
    def used_columns(self) -> set[str]:
        return {choice.currentText() for choice in (self.file, self.speaker)}

    def offer(self, summary: TableSummary) -> None:
        names = [each.name for each in summary.columns]
        self.file.offer(names, summary.file_column)
        self.speaker.offer(names, summary.speaker_column)
        self.fold_column.offer(names, None)
        numeric = [each.name for each in summary.columns if each.numeric]
        self.weight.offer([NO_WEIGHTS, *numeric], NO_WEIGHTS)
        self.rows.offer(summary.columns)
        self._split_as_usual()

    def suit(self, way: Way, has_scores: bool) -> None:
        self._way, audit = way, way is Way.AUDIT
        if way is not Way.RECIPE:
            self.prefer_folds(False)
        splits = [BY_NUMBER, BY_SPEAKER, BY_COLUMN, *([] if audit else [BY_SPLIT])]
        splits = [BY_RECIPE, *splits] if way is Way.RECIPE else splits
        untouched = self.splitting.currentIndex() == 0 and self.folds.value() == USUAL_FOLDS
        chosen = None if untouched else self.splitting.currentText()
        self.splitting.offer(splits, chosen if chosen in splits else splits[0])
        self.rows.setVisible(not audit)
        self._remedy_section.setVisible(has_scores)
        self.remedies["remove"].setVisible(way is Way.RECIPE)
        self.speaker.setPlaceholderText("A person a row" if audit else "Choose a column")
        self._column_fields.setRowVisible(self.file, not audit)
        self._column_fields.setRowVisible(self.weight, audit)

    def prefer_folds(self, wanted: bool) -> None:
        """They test every speaker, where a paper's own split tests a few."""
        if wanted and self.splitting.currentText() == BY_RECIPE:
            self.splitting.setCurrentText(BY_NUMBER)
            self.folds_note.show()
        elif not (wanted or self.folds_note.isHidden()):
            self._split_as_usual()

    def options(self) -> dict[str, Any]:
        options = self._split()
        if self._way is not Way.AUDIT:
            options["where"] = self.rows.where
            options["file_column"] = self._required(self.file, "the audio files' paths")
            options["speaker_column"] = self._required(self.speaker, "who is speaking")
        else:
            if self.speaker.currentIndex() >= 0:
                options["speaker_column"] = self.speaker.currentText()
            if self.weight.currentIndex() > 0:
                options["weight"] = self.weight.currentText()
        ticked = [n for n, box in self.remedies.items() if box.isChecked() and not box.isHidden()]
        if ticked and not self._remedy_section.isHidden():
            options["remedies"] = ticked
        return options

    def _split_as_usual(self) -> None:
        self.splitting.setCurrentIndex(0)
        self.folds_note.hide()

    def _split(self) -> dict[str, Any]:
        how = self.splitting.currentText()
        if how == BY_RECIPE:
            return {}
        if how in (BY_COLUMN, BY_SPLIT):
            name = self._required(self.fold_column, "splitting the speakers")
            return {"split" if how == BY_SPLIT else "folds": name}
        return {"folds": "loso" if how == BY_SPEAKER else self.folds.value()}

    def _required(self, choice: Choice, content: str) -> str:
        if choice.currentIndex() < 0:
            self.set_open(True)
        return chosen_column(choice, content)

    def _show_split_fields(self) -> None:
        how = self.splitting.currentText()
        self._split_fields.setRowVisible(self.folds, how == BY_NUMBER)
        self._split_fields.setRowVisible(self.fold_column, how in (BY_COLUMN, BY_SPLIT))


def chosen_column(choice: Choice, content: str) -> str:
    if choice.currentIndex() < 0:
        choice.setFocus()
        raise VoxlensError(
            f"No column is chosen for {content}. Choose one beside "
            f"“{choice.accessibleName()}”, or add one to the table and open it again."
        )
    return choice.currentText()
