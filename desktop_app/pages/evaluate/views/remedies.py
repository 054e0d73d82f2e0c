"""The figures before and after each remedy, or the offer to get them."""

from functools import partial

from PySide6.QtWidgets import QWidget

from desktop_app.pages.evaluate.follow_ups import FollowUps
from desktop_app.pages.evaluate.views.tab import Tab
from desktop_app.widgets.blocks import block_page, drawn
from desktop_app.widgets.controls import Button
from desktop_app.widgets.empty_state import EmptyState
from engine.reports.results import Results
from engine.reports.sections.remedies import before_and_after

TRY_REMEDIES = "Try the remedies"


def remedies_tab(results: Results, follow_ups: FollowUps) -> Tab:
    if results.remedies:
        return "Remedies", lambda: block_page("Remedies", later=drawn(before_and_after(results)))
    if not results.assessment.metrics or results.assessment.cells.empty:
        return None
    return "Remedies", partial(_offer, follow_ups)


def _offer(follow_ups: FollowUps) -> QWidget:
    button = Button(TRY_REMEDIES, follow_ups.remedies_wanted.emit, "scale-balance", "primary")
    follow_ups.guard(button.setEnabled)
    return EmptyState(
        "scale-balance",
        "See what is left without the confounds’ help",
        "Voxlens reweights the groups, keeps a matched subset and, where it trains the model, "
        "removes the confounds from the features. Each gives figures before and after.",
        button,
    )
