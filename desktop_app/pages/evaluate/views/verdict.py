"""The verdict, and the notices that go with every figure."""

from PySide6.QtWidgets import QWidget

from desktop_app.pages.evaluate.follow_ups import FollowUps
from desktop_app.pages.evaluate.views.remedies import TRY_REMEDIES
from desktop_app.widgets.banner import Banner
from desktop_app.widgets.blocks import announce, conclusion
from desktop_app.widgets.controls import Button, IconLabel, Label
from desktop_app.widgets.layout import column, row
from engine.reports.results import Results
from engine.reports.sections import remedies
from engine.reports.sections.study import size_in_words
from engine.reports.sections.summary import cautions, verdict


class VerdictView(QWidget):
    def __init__(self, results: Results, follow_ups: FollowUps) -> None:
        super().__init__()
        self.banner = Banner(dismissible=False)
        facts = f"Predicting {results.target.name} in {results.cohort}: {size_in_words(results)}."
        self.notices = Label(" ".join((facts, *results.notices)), "muted", wrap=True)
        icon = IconLabel(18, "information-outline")
        self.caution = Banner(dismissible=False)
        notices = row(icon, self.notices, grow=self.notices)
        if not results.assessment.census.empty:
            plan = follow_ups.plan_wanted.emit
            notices.addWidget(Button("Plan the next cohort", plan, "account-group-outline"))
        self.setLayout(column(self.caution, self.banner, notices, gap=8))
        if found := cautions(results):
            self.caution.tell("warning", " ".join(found))
        confounded = any(remedies.offer(results))
        offers = {TRY_REMEDIES: follow_ups.remedies_wanted.emit} if confounded else {}
        announce(self.banner, conclusion(verdict(results)), offers)
        for button in self.banner.findChildren(Button):
            follow_ups.guard(button.setEnabled)
