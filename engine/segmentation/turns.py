"""Who speaks when: group clips by voice, then place the changes to a tenth of a second."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.special import softmax
from threadpoolctl import threadpool_limits

from engine.audio.samples import SPEECH_RATE, Samples
from engine.progress import Progress
from engine.segmentation.speech import Span
from engine.segmentation.speech_grid import CELL_S, CLIP, SpeechGrid, grid_over
from engine.segmentation.timbre import timbres
from engine.segmentation.turn_taking import Attribution, attribute
from engine.segmentation.voice_groups import Rows, Shares, groupings, separations

MOST_SPEAKERS, _MOST_ESTIMATED = 30, 6
_TIMBRE_IN_GROUPING, _TIMBRE_IN_COUNTING = 0.25, 0.2
_DOUBT_IN_COUNTING = 0.15
_FURTHER_MARGIN, _NEARLY_AS_DISTINCT = 1.3, 0.8
_PAUSE_WITHIN_TURN = SPEECH_RATE // 2
_CLIPS_BETWEEN_REPORTS = 32


@dataclass(frozen=True)
class VoiceModel:
    embed: Callable[[Iterable[Samples]], Iterator[NDArray[np.float32]]]
    """A unit vector for each clip of up to CLIP samples."""
    apart: float
    """The least separation, on this encoder's scale, at which two groups are two people."""


class Turn(NamedTuple):
    span: Span
    speaker: int
    """From 0, in order of first speech."""
    confidence: float
    """How much more it sounds like this speaker than like the others, from 0 to 1."""


def find_turns(
    samples: Samples,
    speech: Sequence[Span],
    voices: VoiceModel,
    speakers: int | None,
    progress: Progress,
) -> list[Turn]:
    """All of `speech`, cut at changes of speaker and long pauses. None estimates the speakers."""
    if not speech or speakers == 1:
        return _turns(speech, np.zeros(len(speech), dtype=int), np.zeros((len(speech), 1)))
    grid = grid_over(speech)
    embeddings = _embed(samples, grid.clips, voices, progress)
    progress("Finding the turns", 0, 0)
    # Sums that are split over threads differ in their last digits from run to run.
    with threadpool_limits(1):
        timbre = timbres(samples, grid.cells)
        options = _first_groupings(grid, embeddings, timbre, speakers or _MOST_ESTIMATED)
        counts = [min(speakers, max(options))] if speakers else range(1, _MOST_ESTIMATED + 1)
        tried = {n: attribute(grid, embeddings, timbre, options[n]) for n in counts if n in options}
        count = max(tried) if speakers else _estimate(tried, embeddings, timbre, voices.apart)
    return _turns(grid.cells, tried[count].chances.argmax(axis=1), tried[count].evidence)


def _embed(samples: Samples, clips: Sequence[Span], voices: VoiceModel, progress: Progress) -> Rows:
    rows: list[NDArray[np.float32]] = []
    progress("Listening to the voices", 0, len(clips))
    for row in voices.embed(samples[start:end] for start, end in clips):
        rows.append(row)
        if len(rows) % _CLIPS_BETWEEN_REPORTS == 0 or len(rows) == len(clips):
            progress("Listening to the voices", len(rows), len(clips))
    return np.stack(rows)


def _first_groupings(
    grid: SpeechGrid, embeddings: Rows, timbre: Rows, most: int
) -> dict[int, Shares]:
    cell_ranges = np.searchsorted([(start + end) / 2 for start, end in grid.cells], grid.clips)
    clip_timbre = np.stack([timbre[first:last].mean(axis=0) for first, last in cell_ranges])
    # A short clip's embedding is less to be trusted.
    fullness = np.array([clip.length / CLIP for clip in grid.clips])
    seconds = CELL_S * grid.cover.sum(axis=0) * fullness
    return groupings(np.hstack([embeddings, _TIMBRE_IN_GROUPING * clip_timbre]), seconds, most)


def _estimate(
    tried: Mapping[int, Attribution], embeddings: Rows, timbre: Rows, apart: float
) -> int:
    """The most speakers that are all `apart`, and nearly as distinct as the clearest split.

    One person's moods can differ as much as two other people do, so a third voice needs a margin.
    """
    closest = {
        count: np.min(
            separations(embeddings, each.shares, _DOUBT_IN_COUNTING)
            + separations(_TIMBRE_IN_COUNTING * timbre, CELL_S * each.chances, _DOUBT_IN_COUNTING)
        )
        for count, each in tried.items()
        if count > 1
    }
    convincing = [
        count
        for count, gap in closest.items()
        if gap >= apart * (_FURTHER_MARGIN if count > 2 else 1)
        and gap >= _NEARLY_AS_DISTINCT * max(closest.values())
    ]
    return max(convincing, default=2 if max(closest.values(), default=0) >= apart else 1)


def _turns(
    cells: Sequence[Span], speakers: NDArray[np.int_], evidence: NDArray[np.float64]
) -> list[Turn]:
    if not cells:
        return []
    starts, ends = np.array(cells).T
    paused = starts[1:] - ends[:-1] > _PAUSE_WITHIN_TURN
    breaks = 1 + np.flatnonzero(paused | (speakers[1:] != speakers[:-1]))
    order = list(dict.fromkeys(speakers.tolist()))
    return [
        Turn(
            Span(cells[first].start, cells[last - 1].end),
            order.index(speakers[first]),
            # Not the smoothed chances, which are near 1 even for the turns worth a second look.
            float(softmax(evidence[first:last].mean(axis=0))[speakers[first]]),
        )
        for first, last in pairwise([0, *breaks, len(cells)])
    ]
