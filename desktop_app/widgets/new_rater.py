"""Asking for the name of one more rater."""

from collections.abc import Callable

from PySide6.QtWidgets import QWidget

from desktop_app.state.open_study import OpenStudy
from desktop_app.widgets.question import ask_name
from engine.errors import VoxlensError

ADVICE = (
    "Such as Rater A, or initials. A rater sees only their own labels on rated tiers, and nothing "
    "from a model."
)


def ask_new_rater(parent: QWidget, open_study: OpenStudy, then: Callable[[str], None]) -> None:
    def add(name: str) -> None:
        assert open_study.study
        tiers = open_study.study.tiers
        known = tiers.raters()
        tiers.add_rater(name)
        if tiers.raters() == known:
            raise VoxlensError(f"There is a rater called “{name}” already.")
        open_study.tiers_changed.emit()
        then(name)

    ask_name(parent, "New rater", ADVICE, "Add rater", add)
