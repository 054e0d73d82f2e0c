"""Giving many cells one value, as one step in the history."""

from desktop_app.pages.cohort.cells import Values, swap
from desktop_app.pages.cohort.work import StudyWork
from engine.progress import ignore_progress

MOST_AT_ONCE = 2000
"""More rows than this would hold the window for a noticeable time, so a worker saves them."""


class CellEdit:
    """Doing, undoing and redoing are the same act: swapping its values with the study's."""

    def __init__(self, work: StudyWork, heading: str, values: Values) -> None:
        self._work, self._open_study = work, work.open_study
        self._heading, self._values = heading, values
        self._recorded = False

    def make(self) -> bool:
        """Whether a change is saved by now. One that a worker saves is shown when it is done."""
        self._open_study.attempt(self._swap)
        return self._recorded

    def _swap(self) -> None:
        if len(self._values.texts) > MOST_AT_ONCE:
            self._work.write("Saving the change", self._saved, swap, self._values)
        elif study := self._open_study.study:
            self._saved(swap(study, self._values, ignore_progress))

    def _saved(self, replaced: Values) -> None:
        self._values = replaced
        if replaced.texts and not self._recorded:
            self._recorded = True
            text = f"change of {self._heading}".replace("&", "&&")
            self._open_study.record(text, self._swap, self._swap)
        self._open_study.cohort_changed.emit()
