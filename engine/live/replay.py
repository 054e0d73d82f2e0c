"""A saved take's trace, as live scoring gave it."""

from collections.abc import Iterator, Sequence
from contextlib import closing
from itertools import groupby, pairwise, starmap
from math import inf
from pathlib import Path

from engine.audio.decoding import probe_audio, read_audio
from engine.audio.ranges import AudioRanges
from engine.audio.resampling import frame_at, resample
from engine.audio.samples import SPEECH_RATE, Samples
from engine.classifiers.model import Model
from engine.live.baseline import Baseline
from engine.live.hearing import baseline_in
from engine.live.reading import (
    HOP,
    RECORDING_BASELINE,
    ROUND,
    SETTLING,
    Reader,
    Reading,
    Reference,
    check_can_score_live,
    window_length,
)
from engine.parallel import map_on_cores
from engine.progress import Progress, ignore_progress
from engine.segmentation.chapters import chapter_edges
from engine.segmentation.speech import Span


def hear_baseline(
    model: Model,
    stretches: Sequence[tuple[Path, float | None, float | None]],
    channels: Sequence[int | None] = (),
) -> Baseline:
    """From files, or their seconds from a start to an end."""
    pairs = zip(stretches, channels or [None] * len(stretches), strict=True)
    return baseline_in(model, (part for each, own in pairs for part in _chapters(*each, own)))


def _chapters(
    path: Path, start: float | None, end: float | None, channel: int | None
) -> Iterator[Samples]:
    """So that a long recording is never held whole."""

    def read(first: int, last: int) -> Samples:
        since, until = ((start or 0) + place / SPEECH_RATE for place in (first, last))
        return read_audio(path, since, until, SPEECH_RATE, channel).samples

    seconds = min(probe_audio(path)[0], end or inf) - (start or 0)
    return starmap(read, pairwise(chapter_edges(max(1, round(seconds * SPEECH_RATE)), read)))


def replay(
    model: Model,
    path: Path,
    baseline: Baseline | None = None,
    baseline_spans: Sequence[tuple[float, float]] = (),
    progress: Progress = ignore_progress,
    channel: int | None = None,
) -> list[Reading]:
    """`baseline` holds until the first of the baselines that were recorded in the take itself."""
    check_can_score_live(model)
    for encoder in model.card.recipe.find_encoders():
        encoder.prepare(progress)
    with closing(AudioRanges(path, channel)) as take:
        references = [(0, Reference(baseline or Baseline()))]
        for times in sorted(baseline_spans):
            span = Span(*(round(time * SPEECH_RATE) for time in times))
            references += [
                (span.start, Reference(Baseline(), withheld=RECORDING_BASELINE)),
                (span.end, Reference(baseline_in(model, [_between(take, *span)]), span)),
            ]

        def read(reader: Reader, end: int) -> Reading:
            reference = next(each for since, each in reversed(references) if since < end)
            window = _between(take, end - window_length(model), end)
            return reader.read(window, end, reference, end - HOP - SETTLING)

        def read_round(ends: list[int]) -> list[Reading]:
            reader = Reader(model)
            return [read(reader, end) for end in ends]

        ends = range(HOP, len(take) * SPEECH_RATE // take.rate + 1, HOP)
        readings = []
        rounds = (list(own) for _, own in groupby(ends, lambda end: end // ROUND))
        for own in map_on_cores(read_round, rounds):
            readings += own
            progress("Replaying", len(readings), len(ends))
    return readings


def _between(take: AudioRanges, start: int, end: int) -> Samples:
    frames = slice(frame_at(max(0, start), take.rate), frame_at(end, take.rate))
    return resample(take[frames], take.rate, SPEECH_RATE)
