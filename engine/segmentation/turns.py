"""Who speaks when: group clips by voice, then place the changes to a tenth of a second."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.special import softmax
from threadpoolctl import threadpool_limits

from engine.audio.ranges import Sliceable
from engine.audio.samples import SPEECH_RATE, Samples
from engine.progress import Progress
from engine.segmentation.speech import Span
from engine.segmentation.speech_grid import grid_over
from engine.segmentation.timbre import sounds_of
from engine.segmentation.turn_choice import clearest_attribution
from engine.segmentation.turn_taking import Attribution
from engine.segmentation.voice_cues import PROJECTIONS, VoiceCues, cues_of
from engine.segmentation.voice_groups import Rows

MOST_SPEAKERS = 30
_PAUSE_WITHIN_TURN = SPEECH_RATE // 2
_CLIPS_BETWEEN_REPORTS = 32


@dataclass(frozen=True)
class VoiceModel:
    embed: Callable[[Iterable[Samples]], Iterator[NDArray[np.float32]]]
    """A unit vector for each clip of up to CLIP samples."""
    apart: float
    """The separation, on this encoder's scale, from which two groups tend to be two people."""
    projections: Path = PROJECTIONS


class Turn(NamedTuple):
    span: Span
    speaker: int
    """From 0, in order of first speech."""
    confidence: float
    """How much more it sounds like this speaker than like the others, from 0 to 1."""


def find_turns(
    samples: Sliceable,
    speech: Sequence[Span],
    voices: VoiceModel,
    speakers: int | None,
    progress: Progress,
) -> list[Turn]:
    """All of `speech`, cut at changes of speaker and long pauses. None estimates the speakers."""
    if not speech or speakers == 1:
        return _turns(speech, np.zeros(len(speech), dtype=int), np.zeros((len(speech), 1)))
    cues = hear_cues(samples, speech, voices, progress)
    with threadpool_limits(1):
        return turns_of(cues, clearest_attribution(cues, speakers, voices.apart))


def hear_cues(
    samples: Sliceable, speech: Sequence[Span], voices: VoiceModel, progress: Progress
) -> VoiceCues:
    grid = grid_over(speech)
    embeddings = _embed(samples, grid.clips, voices, progress)
    progress("Finding the turns", 0, 0)
    # Sums that are split over threads differ in their last digits from run to run.
    with threadpool_limits(1):
        return cues_of(grid, sounds_of(samples, grid.cells), embeddings, voices.projections)


def turns_of(cues: VoiceCues, found: Attribution) -> list[Turn]:
    return _turns(cues.grid.cells, found.chances.argmax(axis=1), found.evidence)


def _embed(
    samples: Sliceable, clips: Sequence[Span], voices: VoiceModel, progress: Progress
) -> Rows:
    rows: list[NDArray[np.float32]] = []
    progress("Listening to the voices", 0, len(clips))
    for row in voices.embed(samples[start:end] for start, end in clips):
        rows.append(row)
        if len(rows) % _CLIPS_BETWEEN_REPORTS == 0 or len(rows) == len(clips):
            progress("Listening to the voices", len(rows), len(clips))
    return np.stack(rows)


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
