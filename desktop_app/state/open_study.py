"""The study that the window has open, shared by every page, with one history of its edits."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QUndoCommand, QUndoStack

from engine.errors import VoxlensError

if TYPE_CHECKING:
    from engine.annotations.tiers import Segment
    from engine.study.store.annotations import Edit
    from engine.study.store.study import Study

    Place = tuple[str, Segment]
    """A tier's name, and a segment of it."""
    Sites = Mapping[int, Place | None]


class OpenStudy(QObject):
    """A change is saved before it is announced, so the window never shows one that is not safe."""

    replaced = Signal()
    """Another study is open, or none, or this one has changed throughout, as by a merge."""
    cohort_changed = Signal()
    """Participants, recordings or their values."""
    tiers_changed = Signal()
    """The tiers, their label sets or the list of raters."""
    layer_changed = Signal(object)
    rater_changed = Signal()
    failed = Signal(object)
    """A change could not be saved, and was not made."""
    show_requested = Signal(int, object)
    """Open this recording in the editor, at this (tier name, Segment) or at None."""
    revisited = Signal(object)
    """A change was undone or redone, here: a (tier name, Segment) or None, by recording."""
    busy_changed = Signal()
    outputs_changed = Signal()
    """The models and results that it keeps."""
    withdrawing = Signal()
    """Someone is about to be erased: stop all work, and drop whatever may show them."""
    opening_requested = Signal()
    """Ask which study to open."""
    reopening_requested = Signal(object)
    """Open the study in this folder."""
    creation_requested = Signal(object)
    """Ask where to make a new study, open it, then call this unless it is None."""
    evaluation_requested = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.study: Study | None = None
        self.rater = ""
        """Who is labelling, blind to everyone else. Empty for work on the final tiers."""
        self.history = QUndoStack(self)
        self.busy = False
        """A worker has the study, and the history must wait for it."""

    def replace(self, study: "Study | None") -> None:
        """Also with the same study, after a change that cannot be undone."""
        previous, self.study = self.study, study
        self.history.clear()
        if previous is not study:
            self.rater = ""
        self.replaced.emit()
        if previous and previous is not study:
            previous.close()

    def set_rater(self, rater: str) -> None:
        # Undoing would otherwise reach into the last rater's work.
        self.history.clear()
        self.rater = rater
        self.rater_changed.emit()

    def set_busy(self, busy: bool) -> None:
        self.busy = busy
        self.busy_changed.emit()

    def edit(self, text: str, *edits: "Edit") -> bool:
        undone = [edit.inverse() for edit in reversed(edits)]
        sites = {
            edit.layer.recording: (edit.layer.tier, segment)
            for edit in edits
            for segment in (*edit.added, *edit.removed)[:1]
        }
        return self.change(text, partial(self._apply, *edits), partial(self._apply, *undone), sites)

    def change(
        self,
        text: str,
        do: Callable[[], None],
        undo: Callable[[], None],
        sites: "Sites | None" = None,
    ) -> bool:
        """Whether it was saved. `do` and `undo` save, then emit whichever signal fits."""
        if saved := self.attempt(do):
            self.record(text, do, undo, sites)
        return saved

    def record(
        self,
        text: str,
        redo: Callable[[], None],
        undo: Callable[[], None],
        sites: "Sites | None" = None,
    ) -> None:
        """Add a change that is saved already to the history."""

        def revisit(action: Callable[[], None]) -> bool:
            if (saved := self.attempt(action)) and sites:
                self.revisited.emit(sites)
            return saved

        self.history.push(_Change(text, partial(revisit, redo), partial(revisit, undo)))

    def attempt(self, action: Callable[[], object]) -> bool:
        try:
            action()
        except VoxlensError as error:
            self.failed.emit(error)
            return False
        return True

    def _apply(self, *edits: "Edit") -> None:
        assert self.study
        self.study.annotations.apply(*edits)
        for layer in {edit.layer for edit in edits}:
            self.layer_changed.emit(layer)


class _Change(QUndoCommand):
    """Already done when it is pushed. One that then fails leaves the history."""

    def __init__(self, text: str, do: Callable[[], bool], undo: Callable[[], bool]) -> None:
        super().__init__(text)
        self._do, self._undo, self._done = do, undo, True

    def redo(self) -> None:
        self.setObsolete(not (self._done or self._do()))
        self._done = True

    def undo(self) -> None:
        self.setObsolete(not self._undo())
        self._done = False
