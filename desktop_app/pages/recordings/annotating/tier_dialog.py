"""A tier's name, kind and set of labels."""

from collections.abc import Callable
from dataclasses import replace

from PySide6.QtGui import QColor, QIcon, QPixmap
from PySide6.QtWidgets import QCheckBox, QGridLayout, QWidget

from desktop_app.widgets.controls import Choice, Label, text_field
from desktop_app.widgets.fields import Fields, section
from desktop_app.widgets.layout import row
from desktop_app.widgets.question import Question
from engine.annotations.tiers import TierKind
from engine.errors import VoxlensError
from engine.study.store import tiers
from engine.study.store.tiers import TierSpec

KEYED_LABELS = 9
KINDS = {"Intervals": TierKind.INTERVAL, "Points": TierKind.POINT}
PALETTE = {
    "Blue": "#0072b2",
    "Orange": "#e69f00",
    "Green": "#009e73",
    "Pink": "#cc79a7",
    "Sky": "#56b4e9",
    "Red": "#d55e00",
    "Yellow": "#c9bd2a",
    "Indigo": "#7766cc",
    "Grey": "#888888",
}
"""Okabe and Ito's colour-blind-safe set, and two more."""


def swatch(colour: str) -> QIcon:
    square = QPixmap(12, 12)
    square.fill(QColor(colour))
    return QIcon(square)


def with_labels(spec: TierSpec, texts: list[str]) -> TierSpec:
    """With those that it lacks added, for as long as there are number keys."""
    known = [label.text for label in spec.labels]
    new = [text for text in dict.fromkeys(texts) if text and text not in known]
    colours = list(PALETTE.values())[len(known) :]
    added = (tiers.Label(text, colour) for text, colour in zip(new, colours, strict=False))
    return replace(spec, labels=(*spec.labels, *added))


class TierDialog(Question):
    """`spec` has no name when the tier is new."""

    def __init__(
        self, parent: QWidget, spec: TierSpec, save: Callable[[TierSpec], None], blind: bool
    ) -> None:
        self._spec = spec
        self.name = text_field("Name", spec.name)
        self.kind = Choice("Marks")
        self.kind.offer(list(KINDS), next(name for name in KINDS if KINDS[name] is spec.kind))
        self.kind.setEnabled(not spec.name)
        self.rated = QCheckBox("Rated: each rater labels it apart, blind to the others")
        self.rated.setChecked(spec.rated or blind)
        self.rated.setEnabled(not blind)
        self.texts = [text_field(f"Label {key + 1}") for key in range(KEYED_LABELS)]
        self._colours = [Choice(f"Colour {key + 1}") for key in range(KEYED_LABELS)]
        grid = QGridLayout()
        grid.setHorizontalSpacing(16)
        grid.setVerticalSpacing(4)
        for key, (text, colour) in enumerate(zip(self.texts, self._colours, strict=True)):
            self._fill(key)
            line = row(Label(str(key + 1), "muted"), text, colour, grow=text, gap=6)
            grid.addLayout(line, key % 5, key // 5)
        super().__init__(
            parent,
            "Tier settings" if spec.name else "New tier",
            "Every recording of the study shares it. Changing a label here leaves the segments "
            "that have the old one as they are.",
            Fields(self.name, self.kind, self.rated),
            section("Labels, and the number keys that give them", grid),
        )
        self.submit_with("Save tier" if spec.name else "Add tier", lambda: save(self._read()))

    def _fill(self, key: int) -> None:
        choice = self._colours[key]
        for name, colour in PALETTE.items():
            choice.addItem(swatch(colour), name, colour)
        choice.setCurrentIndex(key)
        for label in self._spec.labels[key : key + 1]:
            self.texts[key].setText(label.text)
            if choice.findData(label.colour) < 0:
                choice.addItem(swatch(label.colour), "Other", label.colour)
            choice.setCurrentIndex(choice.findData(label.colour))

    def _read(self) -> TierSpec:
        labels = [
            tiers.Label(text.text().strip(), colour.currentData())
            for text, colour in zip(self.texts, self._colours, strict=True)
            if text.text().strip()
        ]
        labels += self._spec.labels[KEYED_LABELS:]
        if len({label.text for label in labels}) < len(labels):
            raise VoxlensError("Two labels are the same. Change or clear one.")
        kind = KINDS[self.kind.currentText()]
        return TierSpec(self.name.text().strip(), kind, tuple(labels), self.rated.isChecked())
