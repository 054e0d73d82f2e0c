"""What the page shows until there is something to compare: the procedure, and the next step."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QBoxLayout

from desktop_app.widgets.controls import Button, IconLabel, Label
from desktop_app.widgets.layout import STRETCH, Card, column, panel, row

WIDTH = 700
STEPS = (
    ("Open a study", "Import the recordings on the Cohort page."),
    (
        "Mark a tier as rated",
        "Make the tier and its labels in Recordings, then choose it here. Each rater gets a "
        "copy of their own.",
    ),
    ("Add two or more raters", "Raters at other stations come in when their studies are merged."),
    (
        "Let each rater label",
        "In Recordings, each chooses their name under “Labelling as”, and sees neither the others’ "
        "labels nor the model’s.",
    ),
    (
        "Compare and settle",
        "Come back here for the figures, and settle each difference into the final tier, which "
        "is the one that Evaluate reads.",
    ),
)


class Guide(Card):
    def __init__(self, actions: dict[int, Button]) -> None:
        """`actions` has the button of each step that has one."""
        self._actions = actions
        self._icons = [IconLabel(24) for _ in STEPS]
        self.step = 0
        steps = map(self._row, range(len(STEPS)))
        content = panel(
            column(Label("Label twice, then settle the differences", "heading"), *steps, gap=20)
        )
        content.setFixedWidth(WIDTH)
        super().__init__(column(STRETCH, row(STRETCH, content, STRETCH), STRETCH))

    def show_step(self, step: int) -> None:
        self.step = step
        for place, icon in enumerate(self._icons):
            if place < step:
                icon.show_icon("check-circle", "green")
            elif place == step:
                icon.show_icon(f"numeric-{place + 1}-circle", "accent")
            else:
                icon.show_icon(f"numeric-{place + 1}-circle-outline", "muted")
            state = "Done" if place < step else "Next" if place == step else "Later"
            icon.setAccessibleName(f"Step {place + 1}: {state}")
        for place, button in self._actions.items():
            button.setVisible(place == step)

    def _row(self, place: int) -> QBoxLayout:
        title, advice = STEPS[place]
        words = column(Label(title, "strong"), Label(advice, "muted", wrap=True), gap=2)
        if place in self._actions:
            words.addSpacing(6)
            words.addLayout(row(self._actions[place], STRETCH))
        layout = row(self._icons[place], words, grow=words, gap=14)
        layout.setAlignment(self._icons[place], Qt.AlignmentFlag.AlignTop)
        return layout
