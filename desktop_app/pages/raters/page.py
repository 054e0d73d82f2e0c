"""The Raters page: choosing the tier, and keeping its figures current."""

import threading
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QTimer
from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QDoubleSpinBox, QStackedWidget

from desktop_app.jobs.job import Job
from desktop_app.pages.page import Page
from desktop_app.pages.raters import tasks
from desktop_app.pages.raters.guide import ADD, LABEL, MARK, OPEN, Guide
from desktop_app.state.workspace import Workspace
from desktop_app.widgets.controls import Button, Choice, Label
from desktop_app.widgets.dialogs import ask_folder, open_outside
from desktop_app.widgets.empty_state import EmptyState
from desktop_app.widgets.job_bar import JobBar
from desktop_app.widgets.layout import order_tabbing, panel, row
from engine.annotations.tolerance import DEFAULT_TOLERANCE_S, LARGEST_TOLERANCE_S

if TYPE_CHECKING:
    from desktop_app.pages.raters.results import Results
    from engine.reports.agreement import Agreement
    from engine.study.store.annotations import Layer
    from engine.study.store.tiers import TierSpec


class RatersPage(Page):
    title = "Raters"
    icon = "scale-balance"
    purpose = "See how far raters agree, and settle their differences"

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._open = workspace.open_study
        self.results: Results | None = None
        self._stale = True
        self._job, self._export_job = Job(self), Job(self)
        self._unwanted = threading.Event()
        # An edit of many recordings is announced once for each.
        self._soon = QTimer(self, singleShot=True)
        self.tier = Choice("Tier", "No tiers")
        self.tier.setMinimumWidth(140)
        self.tolerance = self._tolerance_box()
        self._export = Button("Export…", self._choose_export, "folder-download-outline")
        self.guide = Guide(self._open, self.banner, self.tier.currentText)
        add = Button("Add rater…", self.guide.add_rater, "account-plus-outline")
        remove = Button("Remove rater…", self.guide.remove_rater, "account-minus-outline", "quiet")
        tier, within = Label("Tier", "muted"), Label("Boundaries within", "muted")
        self._tools = panel(row(tier, self.tier, within, self.tolerance, add, remove, self._export))
        self.blind = EmptyState(
            "eye-off-outline",
            "Hidden while a rater is labelling",
            "Agreement means something only if nobody has seen the others’ labels. Once the "
            "rater has finished, choose “Final tiers” under “Labelling as” in Recordings.",
        )
        self._paused = EmptyState(
            self.icon,
            "The raters are not compared yet",
            "The figures and disagreements appear here.",
            Button("Compare", self._invalidate, role="primary"),
        )
        self.views = QStackedWidget()
        for view in (self.guide, self.blind, self._paused):
            self.views.addWidget(view)
        bars = JobBar(self._job), JobBar(self._export_job)
        self.arrange([self._tools], self.views, *bars, grow=self.views)

        self._soon.timeout.connect(self._refresh)
        self.tier.activated.connect(self._choose_tier)
        self.tolerance.valueChanged.connect(self._choose_tolerance)
        for signal in (self._open.replaced, self._open.rater_changed):
            signal.connect(self._reset)
        for signal in (self._open.tiers_changed, self._open.cohort_changed):
            signal.connect(self._invalidate)
        self._open.layer_changed.connect(self._notice_edit)
        self._job.prepare_views("desktop_app.pages.raters.results", build=self._build_results)
        self._job.succeeded.connect(self._show_agreement)
        self._export_job.succeeded.connect(self._announce_export)
        for signal in (self._job.failed, self._job.cancelled):
            signal.connect(self._abandon)
        for job in (self._job, self._export_job):
            job.failed.connect(self.banner.show_error)

    def showEvent(self, event: QShowEvent) -> None:
        if self._stale:
            self._refresh()

    def hideEvent(self, event: QHideEvent) -> None:
        self.shut_down()

    def take_keys(self) -> None:
        if self.results and self.results.desk.isVisible():
            self.results.desk.list.setFocus()
        elif self._job.running or self._soon.isActive():  # The list will want them.
            self.setFocus()
        else:
            super().take_keys()

    def shut_down(self) -> None:
        self._soon.stop()
        if self.results:
            self.results.desk.detail.player.stop()

    def _tolerance_box(self) -> QDoubleSpinBox:
        box = QDoubleSpinBox(decimals=3, maximum=LARGEST_TOLERANCE_S, singleStep=0.01)
        box.setKeyboardTracking(False)
        box.setSuffix(" s")
        box.setAccessibleName("Boundary tolerance")
        box.setValue(float(self.workspace.settings.get("tolerance") or DEFAULT_TOLERANCE_S))
        return box

    def _reset(self) -> None:
        """At once, so that no label is left on show for a rater or from another study."""
        self.banner.hide()
        self._pause()
        self._invalidate()
        if self.isVisible():
            self._refresh()

    def _pause(self) -> None:
        self._export.setEnabled(False)
        self.views.setCurrentWidget(self._paused)
        if self.results:
            self.results.desk.clear()

    def _notice_edit(self, layer: "Layer") -> None:
        own = self.results and self.results.desk.deciding
        if layer.tier.casefold() == self.tier.currentText().casefold() and not own:
            self._invalidate()

    def _invalidate(self) -> None:
        self._stale = True
        if self.results:
            self.results.desk.current = False
        if self.isVisible():
            self._soon.start()
        self._job.cancel()

    def _abandon(self) -> None:
        self._unwanted.set()
        if not self._soon.isActive():
            self._pause()

    def _refresh(self) -> None:
        self._soon.stop()
        study = self._open.study
        tiers = study.tiers.all() if study else []
        self._offer(tiers)
        self._tools.setVisible(bool(study) and not self._open.rater)
        self.subtitle.setText(self.purpose)
        if self._open.rater:
            self.views.setCurrentWidget(self.blind)
        elif not study:
            self._guide(OPEN)
        elif not tiers or not tiers[self.tier.currentIndex()].rated:
            self._guide(MARK)
        elif len(study.tiers.raters()) < 2:
            self._guide(ADD)
        else:
            finished = bool(self.results and self.results.finished.isChecked())
            options = (study, self.tier.currentText(), self.tolerance.value(), finished)
            self._unwanted.set()
            self._unwanted = threading.Event()
            self._job.start(
                "Comparing the raters", partial(tasks.measure, *options, self._unwanted)
            )

    def _offer(self, tiers: list["TierSpec"]) -> None:
        names = [tier.name for tier in tiers]
        rated = [tier.name for tier in tiers if tier.rated]
        wanted = (
            self.tier.currentText(),
            self.workspace.settings.get("rated_tier"),
            *rated,
            *names,
        )
        self.tier.offer(names, next((name for name in wanted if name in names), None))

    def _guide(self, step: int) -> None:
        self._pause()
        self.guide.show_step(step)
        self.views.setCurrentWidget(self.guide)

    def _build_results(self) -> None:
        from desktop_app.pages.raters.results import Results

        self.results = Results(self._open)
        self.results.finished.toggled.connect(self._invalidate)
        self.results.desk.progressed.connect(self.subtitle.setText)
        self.results.desk.detail.failed.connect(self.banner.show_error)
        autoplay, settings = self.results.desk.detail.autoplay, self.workspace.settings
        autoplay.setChecked(bool(settings.get("autoplay")))
        autoplay.toggled.connect(lambda on: settings.set("autoplay", "on" * on))
        self.views.addWidget(self.results)

    def _show_agreement(self, agreement: "Agreement") -> None:
        assert self.results
        self._stale = False
        if not agreement.recordings:
            self._guide(LABEL)
            return
        awaited = self.window().focusWidget() is self
        self.results.show_agreement(agreement)
        self._export.setEnabled(True)
        self.views.setCurrentWidget(self.results)
        order_tabbing(self)
        if awaited:
            self.take_keys()

    def _choose_tier(self) -> None:
        self.workspace.settings.set("rated_tier", self.tier.currentText())
        self._reset()

    def _choose_tolerance(self, seconds: float) -> None:
        self.workspace.settings.set("tolerance", str(seconds))
        self._invalidate()

    def _choose_export(self) -> None:
        agreement = self.results.desk.agreement if self.results else None
        start = self.workspace.settings.last_folder
        if agreement and (folder := ask_folder(self, "Export figures and disagreements", start)):
            self._export_job.start("Exporting", partial(tasks.export, agreement, folder))

    def _announce_export(self, folder: Path) -> None:
        message = f"The figures and disagreements are in {folder}, as CSV files."
        self.banner.tell("good", message, {"Open folder": partial(open_outside, folder)})
