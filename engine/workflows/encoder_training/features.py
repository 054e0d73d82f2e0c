"""The acoustic features that supervise pre-training. They wait in the cache, not in memory."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from engine.encoders.protocol import Encoder
from engine.encoders.training.clips import Clip, Split
from engine.parallel import in_batches, map_on_cores
from engine.progress import Progress
from engine.study.cache import CachePlace, cache_key, open_cache
from engine.workflows.listening.plan import front_end

_AT_ONCE = 32
_MOST_DEVIATIONS = 5.0


class StandardFeatures:
    """Scaled by the training speakers alone, and limited, since some have wild tails."""

    def __init__(
        self,
        encoder: Encoder,
        split: Split,
        caches: Mapping[Path, CachePlace | None],
        progress: Progress,
    ) -> None:
        """`caches` gives each file's study's own, from which a withdrawal erases."""
        self._encoder, self._caches = encoder, caches
        self._settings = [*front_end(), "clip", encoder.identity]
        clips = split.training
        sums = np.zeros((2, encoder.width))
        for done, rows in enumerate(map_on_cores(self._raw, in_batches(clips, _AT_ONCE))):
            progress(f"Measuring {encoder.weights.name}", done * _AT_ONCE + len(rows), len(clips))
            sums += [rows.sum(axis=0), np.square(rows).sum(axis=0)]
        self._mean, squares = sums / len(clips)
        variance = squares - self._mean**2
        # A feature that never varies, but for rounding, becomes 0.
        self._deviation = np.sqrt(np.where(variance > 1e-10 * squares, variance, np.inf))

    def __call__(self, clips: Sequence[Clip]) -> NDArray[np.float32]:
        scaled = (self._raw(clips) - self._mean) / self._deviation
        return scaled.clip(-_MOST_DEVIATIONS, _MOST_DEVIATIONS).astype(np.float32)

    def _raw(self, clips: Sequence[Clip]) -> NDArray[np.float64]:
        return np.array([self._of(clip) for clip in clips], dtype=np.float64)

    def _of(self, clip: Clip) -> NDArray[np.float32]:
        key = cache_key(*clip.content, np.array(clip.speech).tolist(), self._settings)
        with open_cache(self._caches[clip.path]) as cache:
            if (arrays := cache.get(key)) is None:
                arrays = {"features": self._encoder.embed([clip.read()])[0]}
                cache.put({key: arrays})
        return arrays["features"]
