"""A recording's speech as embeddings, and whether it is fit to be scored."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from engine.audio.quality import HEAVY_CLIPPING, MILD_CLIPPING
from engine.audio.samples import SPEECH_RATE
from engine.encoders.protocol import Encoder
from engine.segmentation.windows import Window

LEAST_SCORED_S = 0.75
"""Of detected speech. An utterance of one second gives about this much."""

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

    def __len__(self) -> int:
        return len(self.spans)

    def __getitem__(self, windows: slice | NDArray[np.bool_]) -> "EmbeddedSpeech":
        return EmbeddedSpeech(**{name: array[windows] for name, array in vars(self).items()})

    @property
    def weights(self) -> NDArray[np.float64]:
        """Each window's share of the speech."""
        return self.speech_s / self.speech_s.sum()

    @property
    def obstacle(self) -> str:
        """Why it can have no score, or nothing."""
        if not len(self):
            return NO_SPEECH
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
        embeddings=np.hstack([encoder.embed(windows) for encoder in encoders]),
    )
