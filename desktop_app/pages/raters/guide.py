"""What the page shows until there is something to compare: the procedure, and the next step."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QBoxLayout

from desktop_app.state.open_study import OpenStudy
from desktop_app.widgets.banner import Banner
from desktop_app.widgets.controls import Button, Choice, IconLabel, Label
from desktop_app.widgets.fields import Fields
from desktop_app.widgets.layout import STRETCH, Card, column, panel, row
from desktop_app.widgets.new_rater import ask_new_rater
from desktop_app.widgets.question import Question

WIDTH = 700
OPEN, MARK, ADD, LABEL = range(4)
STEPS = (
    ("Open a study", "Or make one, by importing recordings on the Cohort page."),
    (
        "Mark a tier as rated",
        "A tier is one row of labels under the waveform, such as mood. Make it in Recordings, then "
        "choose it here. Each rater gets a copy of their own.",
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
    def __init__(self, open_study: OpenStudy, banner: Banner, tier: Callable[[], str]) -> None:
        """`tier` gives the name of the chosen one, or nothing where the study has none."""
        self._open, self._banner, self._tier = open_study, banner, tier
        self._actions = {
            OPEN: Button("Open a study…", open_study.opening_requested.emit, role="primary"),
            MARK: Button("Mark this tier as rated", self._mark_rated, role="primary"),
            ADD: Button("Add a rater…", self.add_rater, role="primary"),
            LABEL: Button("Start labelling", self._start_labelling, role="primary"),
        }
        self._icons = [IconLabel(24) for _ in STEPS]
        self.step = OPEN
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
        self._actions[MARK].setEnabled(bool(self._tier()))

    def add_rater(self) -> None:
        ask_new_rater(self, self._open, self._list_raters)

    def remove_rater(self) -> None:
        assert self._open.study
        tiers, name = self._open.study.tiers, Choice("Rater", "There are none")
        name.offer(tiers.raters(), next(reversed(tiers.raters()), None))

        def remove() -> None:
            tiers.remove_rater(name.currentText())
            self._open.history.clear()  # A redo could bring back their segments.
            self._open.tiers_changed.emit()
            self._banner.tell("good", f"{name.currentText()} is no longer a rater.")

        words = "For a name that was a slip. A rater who has labelled anything cannot be removed."
        Question(self, "Remove a rater", words, Fields(name)).submit_with("Remove", remove)

    def _row(self, place: int) -> QBoxLayout:
        title, advice = STEPS[place]
        words = column(Label(title, "strong"), Label(advice, "muted", wrap=True), gap=2)
        if place in self._actions:
            words.addSpacing(6)
            words.addLayout(row(self._actions[place], STRETCH))
        layout = row(self._icons[place], words, grow=words, gap=14)
        layout.setAlignment(self._icons[place], Qt.AlignmentFlag.AlignTop)
        return layout

    def _mark_rated(self) -> None:
        study, name = self._open.study, self._tier()

        def mark(rated: bool) -> None:
            if study and (tier := study.tiers.find(name)):
                study.tiers.change(name, replace(tier, rated=rated))
                self._open.tiers_changed.emit()

        self._open.change("Mark the tier as rated", partial(mark, True), partial(mark, False))

    def _list_raters(self, _: str) -> None:
        assert self._open.study
        self._banner.tell("good", f"The raters are {', '.join(self._open.study.tiers.raters())}.")

    def _start_labelling(self) -> None:
        if self._open.study and (recordings := self._open.study.recordings.all()):
            self._open.show_requested.emit(recordings[0].id, None)
        else:
            self._banner.tell("warning", "The study has no recordings yet. Import some in Cohort.")
