"""The choices that make an evaluation."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QBoxLayout, QFormLayout, QSizePolicy, QSpinBox, QWidget

from desktop_app.pages.evaluate.confound_list import ConfoundList
from desktop_app.widgets.controls import Button, Choice, Label
from desktop_app.widgets.layout import STRETCH, Card, column, order_tabbing, scrolling
from engine.errors import VoxlensError

if TYPE_CHECKING:
    from engine.workflows.describe import ColumnSummary, TableSummary

WIDTH = 290
AUTOMATIC = "Automatic"


class EvaluationForm(Card):
    def __init__(self, run: Callable[[], None]) -> None:
        super().__init__()
        self._columns: dict[str, ColumnSummary] = {}
        self.target = Choice("Target", "Choose a column")
        self.positive = Choice("Positive class")
        self.positive.setEditable(True)  # The summary names only a few of a column's values.
        self.positive.setToolTip("The class that high scores stand for.")
        self.confounds = ConfoundList()
        self.recipe = Choice("Recipe")
        self.folds = QSpinBox(minimum=2, maximum=100, value=5)
        self.folds.setAccessibleName("Folds")
        self.folds.setToolTip(
            "Speakers are split into this many parts, and each is tested in turn."
        )
        self.file = Choice("Audio files", "Choose a column")
        self.speaker = Choice("Speakers", "Choose a column")
        self.run = Button("Evaluate", run, "play", "primary", "Ctrl+Return")
        sections = column(
            _section("What to predict", _fields(self.target, self.positive)),
            _section(
                "Confounds",
                Label("What a model might hear instead.", "muted", wrap=True),
                self.confounds,
            ),
            _section("Method", _fields(self.recipe, self.folds)),
            _section("Columns", _fields(self.file, self.speaker)),
            STRETCH,
            gap=16,
        )
        sections.setContentsMargins(0, 0, 4, 0)
        area = scrolling(sections, "Options")
        area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.fill(column(area, self.run))
        self.setFixedWidth(WIDTH)
        self.target.currentIndexChanged.connect(self._offer_classes)
        for choice in (self.target, self.file, self.speaker):
            choice.currentIndexChanged.connect(self._withdraw_used_columns)

    def offer(self, summary: TableSummary, recipes: list[str]) -> None:
        self._columns = {each.name: each for each in summary.columns}
        names = list(self._columns)
        self.confounds.offer(summary.columns, summary.likely_confounds)
        self.target.offer(names, next(iter(summary.likely_targets), None))
        self.file.offer(names, summary.file_column)
        self.speaker.offer(names, summary.speaker_column)
        self.recipe.offer(recipes, "default")
        self._withdraw_used_columns()
        order_tabbing(self)

    def options(self) -> dict[str, Any]:
        """Keyword arguments of the `evaluate` workflow."""
        for choice, content in (
            (self.target, "what to predict"),
            (self.file, "the audio files' paths"),
            (self.speaker, "who is speaking"),
        ):
            if choice.currentIndex() < 0:
                choice.setFocus()
                raise VoxlensError(
                    f"No column is chosen for {content}. Choose one beside "
                    f"“{choice.accessibleName()}”, or add one to the table and open it again."
                )
        positive = self.positive.currentText().strip()
        return {
            "target": self.target.currentText(),
            "positive": None if positive in (AUTOMATIC, "") else positive,
            "confounds": self.confounds.specs,
            "recipe": self.recipe.currentText(),
            "folds": self.folds.value(),
            "file_column": self.file.currentText(),
            "speaker_column": self.speaker.currentText(),
        }

    def _offer_classes(self) -> None:
        target = self._columns.get(self.target.currentText())
        self.positive.offer([AUTOMATIC, *(target.examples if target else ())], AUTOMATIC)

    def _withdraw_used_columns(self) -> None:
        used = (self.target, self.file, self.speaker)
        self.confounds.leave_out({choice.currentText() for choice in used})


def _section(title: str, *parts: QWidget | QFormLayout) -> QBoxLayout:
    return column(Label(title, "strong"), *parts, gap=6)


def _fields(*fields: QWidget) -> QFormLayout:
    layout = QFormLayout()
    layout.setSpacing(6)
    layout.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
    for field in fields:
        label = Label(field.accessibleName(), "muted")
        label.setMinimumWidth(label.fontMetrics().horizontalAdvance("Positive class "))
        label.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Expanding)
        layout.addRow(label, field)
    return layout
