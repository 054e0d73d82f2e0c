"""What an import, a merge or an export came to, in words."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from engine.phrases import counted

if TYPE_CHECKING:
    from engine.workflows.study.importing import ImportReport
    from engine.workflows.study.merge import MergeReport


class Outcome(NamedTuple):
    headline: str
    left_out: Sequence[tuple[str, str]] = ()
    """What, and why."""
    notes: Sequence[str] = ()

    @property
    def report(self) -> list[tuple[str, str]]:
        return [*self.left_out, *(("Remark", note) for note in self.notes)]

    @property
    def summary(self) -> str:
        if len(self.notes) == 1 and not self.left_out:
            return f"{self.headline} {self.notes[0]}"
        counts = {"Left out": len(self.left_out), "Remarks": len(self.notes)}
        return " ".join([self.headline, *(f"{name}: {n:,}." for name, n in counts.items() if n)])


def imported(report: ImportReport) -> Outcome:
    words = f"Imported {counted(report.added, 'recording')}."
    if report.known:
        words += f" The study had {report.known:,} already, and their blanks were filled."
    elif not (report.added or report.left_out):
        words = "Imported the spreadsheet."
    if report.annotated:
        words += f" Annotations came with {report.annotated:,}."
    return Outcome(words, report.left_out, report.notes)


def merged(report: MergeReport) -> Outcome:
    people = counted(report.participants, "new participant")
    recordings = counted(report.recordings, "new recording")
    return Outcome(f"Merged in {people} and {recordings}.", notes=report.notes)
