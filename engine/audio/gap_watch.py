"""Finding lost samples by comparing a stream with the clock.

A block's lag is its time of arrival less the length of all the sound so far. A busy computer
raises the lag for a while, and drifting clocks move it slowly. Only a loss lifts its least value
in one step and for good.
"""

import sys
import time
from collections import deque
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from engine.audio.take_log import Gap

LEAST_GAP_S = 0.03
"""The least lag moves by up to a block, 20 ms, with how blocks fall on the device's own."""
_SLICE_S = 0.5
_SLICES = 4
_STEADY_S = 0.01
_UNSTEADY_SLICES = 20
_LEAST_JUMP_S = 0.002
_ONE_EVENT_S = 0.4
_MOST_BLOCKS = 6000


def clock() -> float:
    """Seconds that go on while the computer sleeps, as `time.monotonic` does only on Windows.

    There it moves in steps of 16 ms until Python 3.13, which is too coarse.
    """
    if sys.platform == "win32":
        return time.perf_counter()
    if sys.platform == "linux":
        return time.clock_gettime(time.CLOCK_BOOTTIME)
    return time.clock_gettime(time.CLOCK_MONOTONIC)


class Arrival(NamedTuple):
    time: float
    """By `clock`."""
    backlog: float = 0.0
    """Seconds of sound that the device says are waiting behind this block. Only changes count."""
    overflowed: bool = False


class _Block(NamedTuple):
    frame: int
    lag: float
    overflowed: bool


class _Level(NamedTuple):
    lag: float
    backlog: float


class GapWatch:
    """Gaps are told about 2 s late, once they are certain. Frames count only what arrived."""

    def __init__(self, rate: int) -> None:
        self.frames = 0
        self._rate = rate
        self._floor: _Level | None = None
        self._unexplained: deque[_Block] = deque(maxlen=_MOST_BLOCKS)
        self._slice: list[_Level] = []
        self._slice_start = 0
        self._least: deque[_Level] = deque(maxlen=2 * _SLICES)
        self._unsteady = 0

    def add(self, frames: int, arrival: Arrival) -> list[Gap]:
        lag = arrival.time - (self.frames + frames) / self._rate
        self._unexplained.append(_Block(self.frames, lag, arrival.overflowed))
        self._slice.append(_Level(lag, arrival.backlog))
        self.frames += frames
        if self.frames - self._slice_start < _SLICE_S * self._rate:
            return []
        self._least.append(min(self._slice))
        self._slice, self._slice_start = [], self.frames
        self._unsteady += 1
        level = self._settled_level()
        if level is None:
            return []
        floor, self._floor, self._unsteady = self._floor or level, level, 0
        return self._explain(floor.lag, level.lag)

    def doubts(self, frame: int) -> bool:
        """Whether a gap before `frame` may yet be told."""
        if any(block.overflowed and block.frame < frame for block in self._unexplained):
            return True
        blocks = self._unexplained
        if self._floor is None or not blocks or blocks[0].frame >= frame:
            return False
        since = [block.lag for block in blocks if block.frame >= frame] or [blocks[-1].lag]
        return min(since) - self._floor.lag >= LEAST_GAP_S

    def overflows(self) -> list[Gap]:
        """Those that the device has reported, and that are not yet measured."""
        return [Gap(block.frame, 0) for block in self._unexplained if block.overflowed]

    def _settled_level(self) -> _Level | None:
        recent = list(self._least)[-_SLICES:]
        level = min(recent)
        steady = len(recent) == _SLICES and max(recent).lag - level.lag <= _STEADY_S
        # Losses that come again and again never leave the lag steady. Unlike delays, they last.
        lasting = all(new.lag > old.lag - _STEADY_S for old, new in pairwise(self._least))
        if not (steady or (lasting and self._unsteady >= _UNSTEADY_SLICES)):
            return None
        if self._floor:
            rise, waiting = level.lag - self._floor.lag, level.backlog - self._floor.backlog
            if rise >= LEAST_GAP_S and waiting > rise / 2:
                return None
        return level

    def _explain(self, floor: float, level: float) -> list[Gap]:
        """Account for the blocks up to the last that came on time."""
        waiting = self._unexplained
        last = max(place for place, block in enumerate(waiting) if block.lag <= level + _STEADY_S)
        blocks = [waiting.popleft() for _ in range(last + 1)]
        least_to_come = np.minimum.accumulate([block.lag for block in reversed(blocks)])[::-1]
        jumps = np.diff(np.clip(least_to_come, floor, max(floor, level)), prepend=floor)
        frames = np.array([block.frame for block in blocks])
        flagged = np.array([block.overflowed for block in blocks])
        signs = np.flatnonzero((jumps > _LEAST_JUMP_S) | flagged)
        breaks = np.flatnonzero(np.diff(frames[signs]) > _ONE_EVENT_S * self._rate) + 1
        gaps = []
        for event in filter(len, np.split(signs, breaks)):
            lost = float(jumps[event].sum())
            place = max(event, key=lambda each: (flagged[each], jumps[each]))
            if lost >= LEAST_GAP_S:
                gaps.append(Gap(int(frames[place]), round(lost * self._rate)))
            elif flagged[place]:
                gaps.append(Gap(int(frames[place]), 0))
        return gaps
