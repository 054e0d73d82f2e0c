"""Withdrawing a participant: what will go, the erasure, and what is left for the lab to do."""

from __future__ import annotations

from typing import TYPE_CHECKING

from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QProgressBar, QWidget

from desktop_app.jobs import study_tasks
from desktop_app.jobs.job import ProcessJob
from desktop_app.jobs.steps import Steps
from desktop_app.state.open_study import OpenStudy
from desktop_app.widgets.question import Question
from desktop_app.widgets.text_table import TextTable
from engine.phrases import counted, listed

if TYPE_CHECKING:
    from engine.workflows.study.withdrawal import Withdrawal


class WithdrawalDialog(Question):
    """It blocks the window throughout, so that no new work can bring their data back."""

    def __init__(self, parent: QWidget, open_study: OpenStudy, participant: str) -> None:
        self.originals = TextTable("Original files")
        self._bar = QProgressBar(textVisible=False, maximum=0)
        self._bar.setAccessibleName("Progress")
        heading, words = f"Withdraw {participant}?", "Finding what is theirs…"
        super().__init__(parent.window(), heading, words, self.originals, self._bar)
        assert open_study.study
        self._open_study, self._study, self._participant = open_study, open_study.study, participant
        self._erasing = False
        self.originals.hide()
        self._copy = self.offer("Copy the list", self._copy_originals, "")
        self._copy.hide()
        self._confirm = self.offer("Withdraw for good", self._erase, "danger")
        self._confirm.setEnabled(False)
        self.job = ProcessJob(self)
        self._steps = Steps(self.job)
        self.job.running_changed.connect(self._bar.setVisible)
        self.job.failed.connect(self._show_error)
        self.finished.connect(self.job.shut_down)
        task = study_tasks.on_study(self._study, study_tasks.foresee_withdrawal, participant)
        self._steps.start(words, task, self._show_what_will_go)

    def reject(self) -> None:
        if not self._erasing:
            super().reject()

    def _show_what_will_go(self, withdrawal: Withdrawal) -> None:
        lines = [
            "This erases from the study, and cannot be undone:",
            "•  their id, their visits and every value about them",
            f"•  {counted(withdrawal.recordings, 'recording')}, with annotations and embeddings",
        ]
        if withdrawal.results:
            lines.append(f"•  the results that include them: {', '.join(withdrawal.results)}")
        after = [*_consequences(withdrawal), "Work that is running in the background will stop."]
        self.words.setText("\n\n".join(["\n".join(lines), *after]))
        self._confirm.setEnabled(True)

    def _erase(self) -> None:
        self._erasing = True
        self._confirm.hide()
        self.dismiss.setEnabled(False)
        self.words.setText("Erasing, and rewriting the database so that no trace stays in it…")
        self._open_study.withdrawing.emit()
        task = study_tasks.on_study(self._study, study_tasks.erase, self._participant)
        self._steps.start("Erasing", task, self._show_what_is_left)

    def _show_what_is_left(self, withdrawal: Withdrawal) -> None:
        self._finish()
        self.heading.setText(f"{self._participant} is withdrawn")
        words = "Exports, saved reports, backups and other copies of the study are not changed."
        if withdrawal.originals:
            words += (
                " Nor are the original files below, which are yours to delete. Copy the list now: "
                "it is not kept."
            )
            rows = [[str(path)] for path in withdrawal.originals]
            self.originals.show_rows([f"{counted(len(rows), 'original')} outside the study"], rows)
            self.originals.show()
            self._copy.show()
        self.words.setText("\n\n".join([*_consequences(withdrawal), words]))

    def _show_error(self, error: Exception) -> None:
        self.words.setText(
            "The withdrawal did not finish. If they are still listed, withdraw them again. "
            "If not, opening the study again erases what is left."
            if self._erasing
            else "Nothing was changed."
        )
        self.banner.show_error(error)
        if self._erasing:
            self._finish()

    def _finish(self) -> None:
        self._erasing = False
        self.dismiss.become("Close")
        self.dismiss.setEnabled(True)
        self._open_study.replace(self._study)

    def _copy_originals(self) -> None:
        QGuiApplication.clipboard().setText("\n".join(path for (path,) in self.originals.rows))
        self._copy.become("Copied")


def _consequences(withdrawal: Withdrawal) -> list[str]:
    lists = {
        "Models that learnt from them, and must be trained again": withdrawal.models,
        "Audio that stays, since it is another participant’s too": withdrawal.shared,
    }
    return [f"{words}: {listed(names)}." for words, names in lists.items() if names]
