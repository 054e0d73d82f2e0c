"""Mixing channels to one without losing the voice."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from engine.audio.formats.decoder import Block, RefusalError
from engine.audio.source import Source

Weights = NDArray[np.float32]

_SURVEY_RATE, _FRAME = 4000, 200
_LOUDEST_FRAMES, _QUIET_SHARE = 10, 0.2
_SPEECH_RANGE = 4.0
"""Of power: 6 dB. Hiss and hum vary by less from moment to moment, and speech by far more."""
_ALIKE = 4.0
_EXCERPTS, _SURVEYED_WHOLE_S = 24, 60
_LARGEST = 1e10


def weights_of(source: Source, whole: list[Block] | None = None) -> Weights:
    """The same for every stretch of a file. `whole` is all its blocks, where they are at hand."""
    learnt, rate = source.learnt, source.rate
    with learnt.lock:
        if learnt.weights is None and source.frames > _SURVEYED_WHOLE_S * rate:
            places = np.linspace(0, source.frames - rate, _EXCERPTS).astype(int).tolist()
            weights = mixing_weights((source.read(place, rate) for place in places), rate)
            # A channel that seems idle may hold someone who seldom speaks.
            if np.abs(weights).max() <= _ALIKE * np.abs(weights).min():
                learnt.weights = weights
        if learnt.weights is None:
            learnt.weights = mixing_weights(whole or source.blocks(0, source.frames), rate)
        return learnt.weights


def mixing_weights(blocks: Iterable[Block], rate: int) -> Weights:
    """By the level of each channel's loud moments, with none for noise and an inverted one turned.

    A plain average would cancel an inverted pair, and bury one live channel among eight.
    """
    surveys = [_survey(block, rate) for block in blocks]
    covariance = np.sum([each for each, _ in surveys], axis=0)
    powers = np.sort(np.concatenate([each for _, each in surveys], axis=1), axis=1)
    frames = powers.shape[1]
    loud, quiet = np.zeros((2, len(powers)))
    if frames:
        loud = powers[:, -1 - min(_LOUDEST_FRAMES, frames // 20)]
        quiet = powers[:, int(frames * _QUIET_SHARE)]
    varies = loud > _SPEECH_RANGE * quiet
    loudness = np.sqrt((loud - quiet) * varies if varies.any() else covariance.diagonal())
    if not loudness.any():
        return np.full(len(loudness), 1 / len(loudness), dtype=np.float32)
    first_loud = np.argmax(loudness > loudness.max() / 2)
    polarity = np.where(covariance[first_loud] < 0, -1, 1)
    return (polarity * loudness / loudness.sum()).astype(np.float32)


def one_channel(source: Source, channel: int) -> Weights:
    if not 1 <= channel <= source.channels:
        choice = f"a channel from 1 to {source.channels}" if source.channels > 1 else "channel 1"
        raise RefusalError(f"It has no channel {channel}. Give {choice}, or none.")
    return np.eye(source.channels, dtype=np.float32)[channel - 1]


def mixed(block: Block, weights: Weights) -> NDArray[np.float32]:
    """A channel with no weight is not touched, whatever it holds."""
    first, *others = np.flatnonzero(weights).tolist()
    if not others and weights[first] == 1:
        return np.ascontiguousarray(block[:, first])
    with np.errstate(invalid="ignore", over="ignore"):
        mono = block[:, first] * weights[first]
        for channel in others:
            mono += block[:, channel] * weights[channel]
    return mono


def are_numbers(samples: NDArray[np.float32]) -> bool:
    """Samples so large that their squares would overflow are no better than infinity."""
    return not samples.size or bool(samples.min() > -_LARGEST and samples.max() < _LARGEST)


def _survey(block: Block, rate: int) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """The channels' covariance, and their power in the band of speech every 50 ms."""
    if not are_numbers(block):
        block = np.where(np.abs(block) < _LARGEST, block, 0)
    step = max(1, min(rate // _SURVEY_RATE, len(block)))
    end = len(block) // step * step
    low = np.array(sum(block[place:end:step] for place in range(step)).T, np.float64, order="C")  # type: ignore[union-attr]
    low -= low.mean(axis=1, keepdims=True)
    changes = np.diff(low)
    frames = changes.shape[1] // _FRAME
    changes = changes[:, : frames * _FRAME].reshape(len(low), frames, _FRAME)
    return low @ low.T, np.einsum("cfs,cfs->cf", changes, changes)
