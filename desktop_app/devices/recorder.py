"""Putting a stream's blocks into one take, with silence wherever samples were lost."""

from engine.audio.gap_watch import Arrival, GapWatch, clock
from engine.audio.samples import Samples
from engine.audio.take import Take
from engine.audio.take_log import Gap
from engine.errors import VoxlensError

LONGEST_GAP_S = 60
VERDICT_S = 12
"""How long a finished take may wait to learn whether its last moments were whole."""


class Recorder:
    """Begins at the next block that `watch` is given."""

    def __init__(self, take: Take, longest: int | None, watch: GapWatch) -> None:
        self.take = take
        self._longest, self._watch = longest, watch
        self._first = watch.frames
        self._end: int | None = None

    @property
    def stopped(self) -> bool:
        return self._end is not None

    @property
    def complete(self) -> bool:
        """It has stopped, and no gap in it is still to be told."""
        if self._end is None:
            return False
        waited = (self._watch.frames - self._end) / self.take.rate
        return waited > VERDICT_S or not self._watch.doubts(self._end)

    def stop(self) -> None:
        if self._end is None:
            self._end = self._watch.frames

    def describe(self, device: dict[str, str], block: Samples, arrival: Arrival) -> None:
        """`block` is the take's first."""
        queued = clock() - arrival.time
        self.take.describe(device, queued + max(arrival.backlog, len(block) / self.take.rate))

    def write(self, block: Samples) -> Samples:
        """Return the part of it that belongs in the take."""
        kept = block if self._longest is None else block[: self._longest - self.take.frames]
        self.take.write(kept)
        self._stop_if_full()
        return kept

    def fill(self, gap: Gap) -> bool:
        """`gap` is in the stream's frames. False if it lies outside the take."""
        frame = gap.frame - self._first + sum(each.frames for each in self.take.log.gaps)
        if gap.frame <= self._first or frame >= self.take.frames:
            return False
        if gap.frames > LONGEST_GAP_S * self.take.rate:
            self.take.fill_gap(Gap(frame, 0))
            raise VoxlensError(
                f"{gap.frames / self.take.rate:.0f} s of sound were lost, as when a computer "
                "sleeps. Keep it awake, and start a new take."
            )
        self.take.fill_gap(Gap(frame, gap.frames), self._longest)
        self._stop_if_full()
        return True

    def _stop_if_full(self) -> None:
        if self.take.frames == self._longest:
            self.stop()
