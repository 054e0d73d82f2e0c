"""Asking what finished models should be tested against in a table or a study."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from PySide6.QtWidgets import QWidget

from desktop_app.jobs.model_tasks import ReadModel
from desktop_app.widgets.controls import Choice, Label
from desktop_app.widgets.layout import column
from desktop_app.widgets.question import Question
from engine.phrases import counted, in_words
from engine.text import folded

if TYPE_CHECKING:
    from engine.workflows.describe import TableSummary

AS_THE_MODEL_HAS_IT = "The one that each model calls positive"


class CohortQuestion(Question):
    def __init__(
        self, parent: QWidget, cohort: str, summary: TableSummary, models: Sequence[ReadModel]
    ) -> None:
        self.target, self.positive = Choice("Predict"), Choice("Positive class")
        super().__init__(
            parent,
            f"Test {counted(len(models), 'model')} on {cohort}",
            "Nothing is trained. Each model is tested on the speakers that it has never heard."
            + _downloads(models),
            column(Label("Predict", "strong"), self.target, gap=4),
            column(Label("Positive class", "strong"), self.positive, gap=4),
        )
        self._summary = summary
        self._targets = [each.words.card.target for each in models if each.words]
        self._columns = {
            each.name: each
            for each in (*summary.tiers, *summary.columns)
            if each.distinct > 1 and each.name not in (summary.file_column, summary.speaker_column)
        }
        wanted = {folded(target.name) for target in self._targets}
        likely = [*(name for name in self._columns if folded(name) in wanted)]
        self.target.currentTextChanged.connect(self._offer_classes)
        self.target.offer(
            list(self._columns),
            next(iter([*likely, *summary.likely_targets, *self._columns]), None),
        )

    @property
    def options(self) -> dict[str, Any]:
        """Keyword arguments of `try_models`."""
        target, summary = self.target.currentText(), self._summary
        return {
            "target": target,
            "positive": self.positive.currentText() if self.positive.currentIndex() > 0 else None,
            "confounds": [name for name in summary.likely_confounds if name != target],
            "file_column": summary.file_column or "file",
            "speaker_column": summary.speaker_column or "speaker",
        }

    def _offer_classes(self, name: str) -> None:
        values = self._columns[name].examples if name else ()
        positives = {folded(each.classes[1]) for each in self._targets if len(each.classes) == 2}
        known = [value for value in values if folded(value) in positives]
        chosen = known[0] if len(known) == 1 else AS_THE_MODEL_HAS_IT
        self.positive.offer([AS_THE_MODEL_HAS_IT, *values], chosen)


def _downloads(models: Sequence[ReadModel]) -> str:
    names = {
        f"{each.name} ({each.size_text})" if each.size else each.name
        for model in models
        for each in model.unready
        if each.needs and each.can_get
    }
    return f" This will first download {in_words(sorted(names), len(names))}." if names else ""
