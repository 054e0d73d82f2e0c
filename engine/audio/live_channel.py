"""Choosing the channel that a microphone is plugged into, as its sound arrives."""

import numpy as np
from numpy.typing import NDArray

from engine.audio.level import level_db
from engine.audio.samples import Samples

_IDLE_DB = -50.0
_FAINTEST_DB = -75.0
_CLEARLY_DB = 20.0
_MOST_LEAD, _DECIDED = 5, -25


class LiveChannel:
    """The first channel, unless it is idle while the second has sound.

    Once the first has had half a second of sound it stays, so that a second person's microphone
    cannot take over in a pause. Channels are never mixed, which keeps a take bit for bit.
    """

    def __init__(self) -> None:
        self._lead = 0
        """Blocks that spoke for the second channel, less those that spoke for the first."""

    @property
    def number(self) -> int:
        return 2 if self._lead > 0 else 1

    def pick(self, block: NDArray[np.float32]) -> Samples:
        """`block` is (frames, channels)."""
        if block.shape[1] > 1 and self._lead > _DECIDED:
            first, second = level_db(block[:, 0]), level_db(block[:, 1])
            if first < _IDLE_DB and second > max(first + _CLEARLY_DB, _FAINTEST_DB):
                self._lead = min(self._lead + 1, _MOST_LEAD)
            elif first >= _IDLE_DB and first > second - _CLEARLY_DB:
                self._lead -= 1
        return block[:, self.number - 1].copy()
