"""The form's field for the recipe, or the recipes to compare."""

from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from desktop_app.pages.evaluate.recipe_picker import RecipePicker, Source
from desktop_app.state.settings import Settings
from desktop_app.widgets.controls import Button, ElidedLabel, plain_tooltip
from desktop_app.widgets.layout import row
from engine.phrases import counted, in_words


class RecipeChoice(QWidget):
    changed = Signal()

    def __init__(self, settings: Settings) -> None:
        super().__init__()
        self._settings = settings
        self.names: list[str] = []
        self.picker: RecipePicker | None = None
        self.label = ElidedLabel(role="strong")
        button = Button("Choose…", self._ask)
        button.setAccessibleName("Choose recipes")
        self.setLayout(row(self.label, button, grow=self.label, gap=6))
        self.choose(["default"])

    @property
    def may_be_several(self) -> bool:
        return len(self.chosen) > 1 or any(isinstance(each, Path) for each in self.chosen)

    @property
    def mixes_splits(self) -> bool:
        return bool(self.picker and self.picker.mixes_splits)

    def choose(self, sources: list[Source]) -> None:
        self.chosen = sources
        names = [Path(each).name for each in sources] or ["none"]
        files = sum(isinstance(each, Path) for each in sources)
        counts = {"recipe": len(sources) - files, "file": files}
        several = ", ".join(counted(count, noun) for noun, count in counts.items() if count)
        self.label.setText(several if names[1:] else f"Recipe: {names[0]}")
        self.label.setToolTip(plain_tooltip(in_words(names)))
        self.changed.emit()

    def _ask(self) -> None:
        if self.picker is None:
            picker = self.picker = RecipePicker(self, self._settings)
            picker.accepted.connect(lambda: self.choose(picker.ticked))
        self.picker.ask(self.names, self.chosen)
