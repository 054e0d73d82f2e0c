"""Audio files to mono samples."""

import math
from collections.abc import Iterable, Iterator

import numpy as np

from engine.audio.channels import are_numbers, mixed, one_channel, weights_of
from engine.audio.formats.decoder import NOT_NUMBERS, RefusalError
from engine.audio.resampling import Resampler
from engine.audio.samples import Audio, Samples
from engine.audio.source import BLOCK_SAMPLES, Source, UnreadableAudioError, open_source
from engine.files import PathLike

__all__ = ["UnreadableAudioError", "audio_notice", "probe_audio", "read_audio"]

_FILTER_S = 0.05
"""The resampler hears no further than this to either side."""


def read_audio(
    path: PathLike,
    start: float | None = None,
    end: float | None = None,
    rate: int | None = None,
    channel: int | None = None,
) -> Audio:
    """Decode a file, or the seconds from `start` to `end`, at `rate` or else at its own.

    A stretch is what a whole read has there. `channel` counts from 1; without it, all are mixed.
    """
    with open_source(path) as source:
        rate = rate or source.rate
        length = max(1, (2 * source.frames * rate + source.rate) // (2 * source.rate))
        first = round(min(length, (start or 0) * rate))
        last = length if end is None else round(min(length, end * rate))
        if not 0 <= first < last:
            raise RefusalError(
                f"The stretch that starts at {start or 0:g} s lies outside the recording, which "
                f"lasts {source.frames / source.rate:.2f} s. "
                + (source.notice or "Give start and end in seconds.")
            )
        if rate == source.rate:
            samples = _joined(_mono(source, first, last, channel), last - first)
        else:
            samples = _resampled(source, first, last, rate, channel)
        return Audio(samples, rate, source.rate, source.notice)


def probe_audio(path: PathLike) -> tuple[float, int, int]:
    """The seconds that the file really holds, its rate and its channels."""
    with open_source(path) as source:
        return source.frames / source.rate, source.rate, source.channels


def audio_notice(path: PathLike) -> str:
    """What is wrong with a file that can still be read, such as that it is cut off, or nothing."""
    with open_source(path) as source:
        return source.notice


def _mono(source: Source, first: int, last: int, channel: int | None) -> Iterator[Samples]:
    blocks: Iterable[Samples] = source.blocks(first, last)
    if channel is not None or source.channels == 1:
        weights = one_channel(source, 1 if channel is None else channel)
    elif last - first == source.frames <= 4 * BLOCK_SAMPLES // source.channels:
        blocks = list(blocks)
        weights = weights_of(source, blocks)
    else:
        weights = weights_of(source)
    for block in blocks:
        if not are_numbers(mono := mixed(block, weights)):
            raise RefusalError(NOT_NUMBERS)
        yield mono


def _resampled(source: Source, first: int, last: int, rate: int, channel: int | None) -> Samples:
    """`first` and `last` are at `rate`. Reading starts where the two rates' samples coincide."""
    own, margin = source.rate, round(_FILTER_S * source.rate)
    step = own // math.gcd(own, rate)
    begin, finish = (first * own // rate - margin) // step * step, last * own // rate + margin
    resampler = Resampler(own, rate)

    def pieces() -> Iterator[Samples]:
        # Beyond the file's ends lies its own offset, since a step from zero would ring.
        lead, edge = max(0, -begin), np.zeros(1, dtype=np.float32)
        for mono in _mono(source, max(0, begin), min(finish, source.frames), channel):
            if lead:
                yield resampler.feed(np.full(lead, mono[:margin].mean()))
            yield resampler.feed(mono)
            lead, edge = 0, mono[-margin:]
        yield resampler.feed(np.full(margin, edge.mean()), last=True)

    skipped = first - begin * rate // own
    return _joined(pieces(), skipped + last - first)[skipped:]


def _joined(pieces: Iterable[Samples], length: int) -> Samples:
    """The first `length` samples, held only once."""
    samples, place = np.zeros(0, dtype=np.float32), 0
    for piece in pieces:
        if not place and len(piece) == length:
            return piece
        if not len(samples):
            samples = np.zeros(length, dtype=np.float32)
        samples[place : place + len(piece)] = piece[: max(0, length - place)]
        place += len(piece)
    return samples
