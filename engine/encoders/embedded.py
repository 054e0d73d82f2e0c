"""A recording's speech as embeddings, and whether it is fit to be scored."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from engine.audio.quality import HEAVY_CLIPPING, MILD_CLIPPING
from engine.audio.samples import SPEECH_RATE
from engine.encoders.protocol import Encoder
from engine.parallel import bundles
from engine.segmentation.windows import Window

LEAST_SCORED_S = 0.75
"""Of detected speech. An utterance of one second gives about this much."""

FRAME_STEP = SPEECH_RATE * 160 // 1000
"""BYOL-S's. Finer frames are averaged to it, so that encoders line up and memory stays small."""
_FRAMED_AT_ONCE = 300 * SPEECH_RATE
"""The fine frames of all that a GPU is given at a time would fill the memory."""
_ARRAYS = ("spans", "speech_s", "clipped", "embeddings")

NO_SPEECH = "No speech was found. Check that the speaker can be heard clearly."
TOO_LITTLE_SPEECH = "There is too little speech. A score needs about 1 s of it."
TOO_CLIPPED = "The speech is heavily clipped. Lower the input gain and record again."
MILDLY_CLIPPED = "Some of the speech is clipped. Lower the input gain if you can."


@dataclass(frozen=True)
class EmbeddedSpeech:
    """Every array has one row a window."""

    spans: NDArray[np.int64] = field(default_factory=lambda: np.zeros((0, 2), dtype=np.int64))
    speech_s: NDArray[np.float64] = field(default_factory=lambda: np.zeros(0))
    clipped: NDArray[np.float64] = field(default_factory=lambda: np.zeros(0))
    embeddings: NDArray[np.float32] = field(default_factory=lambda: np.zeros((0, 0), np.float32))
    frames: NDArray[np.object_] | None = None
    """For a framewise head, each window's (time, width) array. `embeddings` are their means."""
    why_empty: str = NO_SPEECH
    circumstances: NDArray[np.float32] | None = None
    """The room and the voice, where they will be checked against a baseline's."""

    @classmethod
    def from_arrays(cls, arrays: dict[str, NDArray[Any]]) -> "EmbeddedSpeech":
        speech = cls(arrays["spans"], arrays["speech_s"], arrays["clipped"], arrays["embeddings"])
        if "frames" not in arrays:
            return speech
        frames = np.split(arrays["frames"], np.cumsum(arrays["frame_counts"])[:-1])
        return replace(speech, frames=_ragged(frames))

    def arrays(self) -> dict[str, NDArray[Any]]:
        arrays = {name: getattr(self, name) for name in _ARRAYS}
        if self.frames is not None and len(self):
            arrays["frames"] = np.concatenate(list(self.frames))
            arrays["frame_counts"] = np.array([len(each) for each in self.frames])
        return arrays

    def __len__(self) -> int:
        return len(self.spans)

    def __getitem__(self, windows: slice | NDArray[np.bool_]) -> "EmbeddedSpeech":
        arrays = {name: each for name, each in vars(self).items() if isinstance(each, np.ndarray)}
        chosen: dict[str, Any] = {name: each[windows] for name, each in arrays.items()}
        return replace(self, **chosen)

    @property
    def weights(self) -> NDArray[np.float64]:
        """Each window's share of the speech."""
        return self.speech_s / self.speech_s.sum()

    @property
    def obstacle(self) -> str:
        """Why it can have no score, or nothing."""
        if not len(self):
            return self.why_empty
        if self.speech_s.sum() < LEAST_SCORED_S:
            return TOO_LITTLE_SPEECH
        return TOO_CLIPPED if self.weights @ self.clipped > HEAVY_CLIPPING else ""

    @property
    def warning(self) -> str:
        clipped = not self.obstacle and self.weights @ self.clipped > MILD_CLIPPING
        return MILDLY_CLIPPED if clipped else ""

    def unclipped(self) -> "EmbeddedSpeech":
        return self[self.clipped <= HEAVY_CLIPPING]


def embed_windows(windows: Sequence[Window], encoders: Sequence[Encoder]) -> EmbeddedSpeech:
    if not windows:
        return EmbeddedSpeech()
    return EmbeddedSpeech(
        spans=np.array([window.span for window in windows], dtype=np.int64),
        speech_s=np.array([np.count_nonzero(window.speech) for window in windows]) / SPEECH_RATE,
        clipped=np.array([window.clipped for window in windows]),
        embeddings=np.hstack(
            [np.empty((len(windows), 0), np.float32), *(each.embed(windows) for each in encoders)]
        ),
    )


def embed_frames(windows: Sequence[Window], encoder: Encoder) -> EmbeddedSpeech:
    if not windows:
        return EmbeddedSpeech()
    frames = [
        _averaged(own, len(window.samples) // FRAME_STEP + 1)
        for some in bundles(windows, lambda window: len(window.samples), _FRAMED_AT_ONCE)
        for own, window in zip(encoder.frames(some), some, strict=True)
    ]
    means = np.array([own.mean(axis=0) for own in frames])
    return replace(embed_windows(windows, []), embeddings=means, frames=_ragged(frames))


def side_by_side(parts: Sequence[EmbeddedSpeech]) -> EmbeddedSpeech:
    """Of the same windows. Beside frames, a vector is repeated on each."""
    if len(parts) == 1:
        return parts[0]
    speech = replace(parts[0], embeddings=np.hstack([part.embeddings for part in parts]))
    framed = next((part.frames for part in parts if part.frames is not None), None)
    if framed is None:
        return speech

    def frames_of(part: EmbeddedSpeech, window: int) -> NDArray[np.float32]:
        if part.frames is None:
            return np.tile(part.embeddings[window], (len(framed[window]), 1))
        return part.frames[window]

    frames = [np.hstack([frames_of(part, at) for part in parts]) for at in range(len(speech))]
    return replace(speech, frames=_ragged(frames))


def _averaged(frames: NDArray[np.float32], count: int) -> NDArray[np.float32]:
    """As `count` frames over the same time. If there are too few, some repeat."""
    edges = np.arange(count + 1) * len(frames) // count
    sizes = np.maximum(1, np.diff(edges))[:, np.newaxis]
    return (np.add.reduceat(frames, edges[:-1]) / sizes).astype(np.float32)


def _ragged(arrays: Sequence[NDArray[np.float32]]) -> NDArray[np.object_]:
    return np.fromiter(arrays, dtype=object, count=len(arrays))
