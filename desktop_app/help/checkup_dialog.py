"""The doctor's findings, with what needs doing first."""

from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QLayout, QWidget

from desktop_app.jobs.job import ProcessJob
from desktop_app.widgets.banner import ICONS
from desktop_app.widgets.controls import IconLabel, Label
from desktop_app.widgets.job_bar import JobBar
from desktop_app.widgets.layout import STRETCH, column, panel, row, scrolling
from desktop_app.widgets.question import Question
from engine.phrases import counted
from engine.workflows.doctor.checkup import doctor
from engine.workflows.doctor.results import Check, Checkup

WORDS = "The microphone is opened for a second. No sound is kept, and nothing is sent anywhere."
TONES = {"problem": "error", "note": "info", "ok": "good"}
"""In the order of showing."""
WIDTH, HEIGHT = 720, 420


class CheckupDialog(Question):
    def __init__(self, parent: QWidget) -> None:
        self._findings = scrolling(column(), "Findings")
        self._findings.setFixedSize(WIDTH, HEIGHT)
        self.job = ProcessJob(parent)
        self.checkup: Checkup | None = None
        super().__init__(parent, "Check this computer", WORDS, self._findings, JobBar(self.job))
        self.job.setParent(self)
        self.words.setFixedWidth(WIDTH)
        self.dismiss.become("Close")
        self._again = self.offer("Check again", self._start, "")
        self._copy = self.offer("Copy report", self._copy_report, "")
        self.job.running_changed.connect(self._again.setDisabled)
        self.job.succeeded.connect(self._show_checkup)
        self.job.failed.connect(self.banner.show_error)
        self.finished.connect(self.job.shut_down)
        self._start()
        self.dismiss.setFocus()

    def _start(self) -> None:
        for part in (self.banner, self._findings):
            part.hide()
        self._copy.setEnabled(False)
        self.job.start("Starting", doctor)

    def _show_checkup(self, checkup: Checkup) -> None:
        self.checkup = checkup
        found = [(area, each) for area, own in checkup.areas.items() for each in _in_short(own)]
        found.sort(key=lambda pair: list(TONES).index(pair[1].status))
        content = panel(column(*(_finding(*pair) for pair in found), STRETCH))
        content.setObjectName("scrolled")
        self._findings.setWidget(content)
        self._findings.show()
        self._copy.setEnabled(True)
        self.banner.tell("good" if checkup.ok else "error", checkup.summary)
        self._centre()

    def _centre(self) -> None:
        """It has grown, and would reach past the foot of a small screen."""
        self.adjustSize()
        if parent := self.parentWidget():
            self.move(parent.geometry().center() - self.rect().center())

    def _copy_report(self) -> None:
        # It will be sent to others.
        QGuiApplication.clipboard().setText(str(self.checkup).replace(str(Path.home()), "~"))
        self.banner.tell("good", "Copied.")


def _in_short(checks: list[Check]) -> list[Check]:
    """A long list of libraries that load is one line here. The report has each."""
    fine = [each for each in checks if each.status == "ok"]
    if len(fine) < 10:
        return checks
    all_fine = Check("", "ok", f"{counted(len(fine), 'package')} load. The report lists them.")
    return [*(each for each in checks if each not in fine), all_fine]


def _finding(area: str, check: Check) -> QLayout:
    title = area if check.name in ("", area) else f"{area}: {check.name}"
    verdict = "" if check.status == "ok" else f" ({check.status})"
    lines = [Label(title + verdict, "strong"), Label(check.finding, "muted", wrap=True)]
    if check.remedy:
        lines.append(Label(f"To fix: {check.remedy}", wrap=True))
    for line in lines:
        line.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
    words, icon = column(*lines, gap=1), IconLabel(18, *ICONS[TONES[check.status]])
    whole = row(icon, words, grow=words)
    whole.setAlignment(icon, Qt.AlignmentFlag.AlignTop)
    return whole
