"""Mixing channels to one without losing the voice."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray


def mixing_weights(blocks: Iterable[NDArray[np.float32]], channels: int) -> NDArray[np.float32]:
    """Weights for (frames, channels) blocks that ignore a dead channel and turn an inverted one.

    A plain average would cancel an inverted pair, and bury one live channel among eight.
    """
    covariance = np.zeros((channels, channels))
    for block in blocks:
        centred = block - block.mean(axis=0, dtype=np.float64)
        covariance += centred.T @ centred
    loudness = np.sqrt(covariance.diagonal())
    if not loudness.any():
        return np.full(channels, 1 / channels, dtype=np.float32)
    polarity = np.where(covariance[loudness.argmax()] < 0, -1, 1)
    return (polarity * loudness / loudness.sum()).astype(np.float32)
