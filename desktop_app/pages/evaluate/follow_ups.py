"""What the views of a result may ask the page for."""

from collections.abc import Callable

from PySide6.QtCore import QObject, Signal


class FollowUps(QObject):
    remedies_wanted = Signal()
    plan_wanted = Signal()
    map_wanted = Signal(object)
    """Within these groups, by confound."""
    clip_wanted = Signal(str, float, float, int)
    """A file, a start and end that are NaN for the whole of it, and a channel or 0 for all."""
    _allowed_changed = Signal(bool)

    def __init__(self, has_audio: bool) -> None:
        super().__init__()
        self.has_audio = has_audio
        self._allowed = True

    def allow(self, allowed: bool) -> None:
        """The page runs one job at a time, so asking for another must wait."""
        self._allowed = allowed
        self._allowed_changed.emit(allowed)

    def guard(self, enable: Callable[[bool], None]) -> None:
        enable(self._allowed)
        self._allowed_changed.connect(enable)
