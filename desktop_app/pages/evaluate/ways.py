"""The three ways to a report, and the choices that belong to each."""

from __future__ import annotations

import math
from collections import Counter
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QCheckBox, QWidget

from desktop_app.pages.evaluate.recipe_choice import RecipeChoice
from desktop_app.state.settings import Settings
from desktop_app.widgets.controls import Choice, Label, text_field
from desktop_app.widgets.dialogs import ask_file
from desktop_app.widgets.fields import Fields, section
from desktop_app.wording import number_in
from engine.errors import VoxlensError
from engine.workflows.models.sources import MODEL_SUFFIX

if TYPE_CHECKING:
    from engine.workflows.describe import TableSummary


class Way(StrEnum):
    RECIPE = "Test or compare recipes"
    MODEL = "Test a finished model"
    AUDIT = "Audit a table, with no audio"


MEANINGS = {
    Way.RECIPE: "Always tested on speakers that it did not learn from.",
    Way.MODEL: "It scores this cohort, with no further training.",
    Way.AUDIT: "Whether a model’s scores do more than age, sex and the like.",
}
STARTER, MODEL_FILE = "The starter", "Choose a file…"
NO_SCORES = "None"
RANKINGS = ("AUC or RMSE", "UAR", "Accuracy", "F1", "MAE", "CCC")


class WayFields(QWidget):
    changed = Signal()

    def __init__(self, settings: Settings) -> None:
        super().__init__()
        self._settings = settings
        self._model_file: Path | None = None
        self.choice = Choice("What to do")
        self.choice.addItems(list(Way))
        self._meaning = Label(role="muted", wrap=True)
        self.recipe = RecipeChoice(settings)
        self.rank_by = Choice("Rank by")
        self.rank_by.addItems(RANKINGS)
        self.model = Choice("Model")
        self.model.addItems([STARTER, MODEL_FILE])
        self.score = Choice("Scores")
        self.threshold = text_field("Threshold", placeholder="Automatic")
        self.threshold.setToolTip("A score from here up counts as positive.")
        self.held_out = QCheckBox("The model never saw this cohort")
        self.held_out.setToolTip(
            "Otherwise the scores are taken to be cross-validated on it, the cautious reading."
        )
        self._fields = Fields(self.rank_by, self.model, self.score, self.threshold, self.held_out)
        self.setLayout(section("What to do", self.choice, self._meaning, self.recipe, self._fields))
        self.recipe.changed.connect(self._show_what_applies)
        self.model.activated.connect(self._choose_model)
        for choice in (self.choice, self.score):
            choice.currentIndexChanged.connect(self._show_what_applies)

    @property
    def way(self) -> Way:
        return Way(self.choice.currentText())

    @property
    def score_column(self) -> str | None:
        chosen = self.way is Way.AUDIT and self.score.currentIndex() > 0
        return self.score.currentText() if chosen else None

    def offer(self, summary: TableSummary, recipes: list[str]) -> None:
        self.recipe.names = recipes
        names = [each.name for each in summary.columns if each.numeric]
        names = [name for name in names if name != summary.speaker_column]
        # Beyond two classes, the scores are columns such as score_calm and score_sad.
        stems = Counter(name.partition("_")[0] for name in names if "_" in name)
        names += [stem for stem, count in stems.items() if count > 2 and stem not in names]
        plain = (name for name in names if name.lower() == "score")
        likely = next(plain, summary.likely_score or NO_SCORES)
        self.score.offer([NO_SCORES, *names], likely)
        self.threshold.clear()
        self.held_out.setChecked(False)
        if summary.file_column is None:
            self.choice.setCurrentText(Way.AUDIT)
        elif self.way is Way.AUDIT:
            self.choice.setCurrentText(Way.RECIPE)
        self._show_what_applies()

    def options(self) -> dict[str, Any]:
        if self.way is Way.RECIPE:
            if not self.recipe.chosen:
                raise VoxlensError("No recipe is chosen. Press “Choose…” and tick one or several.")
            ranked = self.recipe.may_be_several and self.rank_by.currentIndex()
            rank_by = self.rank_by.currentText() if ranked else None
            return {"recipes": self.recipe.chosen, "rank_by": rank_by}
        if self.way is Way.MODEL:
            return {"model": self._model_file if self.model.currentIndex() else "starter"}
        if self.score_column is None:
            return {}
        return {
            "score": self.score_column,
            "threshold": self._read_threshold(),
            "held_out": self.held_out.isChecked(),
        }

    def _read_threshold(self) -> float | None:
        if not (text := self.threshold.text().strip()):
            return None
        if math.isnan(value := number_in(text)):
            self.threshold.setFocus()
            raise VoxlensError(f"The threshold is “{text}”. Give a number such as 0.5, or none.")
        return value

    def _choose_model(self, place: int) -> None:
        if place < self.model.count() - 1:
            return
        chosen = ask_file(self, self._settings, "Choose a model file", (MODEL_SUFFIX,))
        self._model_file = chosen or self._model_file
        names = [STARTER, *([self._model_file.name] if self._model_file else [])]
        self.model.offer([*names, MODEL_FILE], names[-1])

    def _show_what_applies(self) -> None:
        self._meaning.setText(MEANINGS[self.way])
        self.recipe.setVisible(self.way is Way.RECIPE)
        for field, applies in (
            (self.rank_by, self.way is Way.RECIPE and self.recipe.may_be_several),
            (self.model, self.way is Way.MODEL),
            (self.score, self.way is Way.AUDIT),
            (self.threshold, self.score_column is not None),
            (self.held_out, self.score_column is not None),
        ):
            self._fields.setRowVisible(field, applies)
        self.changed.emit()
