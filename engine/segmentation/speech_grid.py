"""Speech cut two ways: into cells that each get one speaker, and clips that an encoder hears."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from engine.audio.samples import SPEECH_RATE
from engine.segmentation.speech import Span

CELL_S = 0.1
CLIP = SPEECH_RATE * 8 // 5
_CLIP_STEP = CLIP // 4


@dataclass(frozen=True)
class SpeechGrid:
    cells: list[Span]
    """In order, holding all the speech once."""
    clips: list[Span]
    """They overlap each other but never a pause, where the speaker is likeliest to change."""
    cover: csr_array
    """(cells, clips): how much each clip says about each cell. A row sums to 1."""

    def clip_means(self, of_cells: NDArray[np.float32]) -> NDArray[np.float32]:
        """For each clip, the mean of the rows of the cells within it."""
        ranges = np.searchsorted([(start + end) / 2 for start, end in self.cells], self.clips)
        return np.stack([of_cells[first:last].mean(axis=0) for first, last in ranges])

    def clip_seconds(self) -> NDArray[np.float64]:
        """The speech that each clip stands for, less for a short one, which is less sure."""
        fullness = np.array([clip.length / CLIP for clip in self.clips])
        return CELL_S * self.cover.sum(axis=0) * fullness


def grid_over(speech: Sequence[Span]) -> SpeechGrid:
    cells: list[Span] = []
    clips: list[Span] = []
    rows, columns, weights = [], [], []
    for span in speech:
        count = max(1, round(span.length / SPEECH_RATE / CELL_S))
        edges = np.linspace(span.start, span.end, count + 1, dtype=int)
        middles = (edges[:-1] + edges[1:]) / 2
        for clip in _clips_in(span):
            first, last = np.searchsorted(middles, [clip.start - _CLIP_STEP, clip.end + _CLIP_STEP])
            inside = np.arange(first, last)
            off_centre = (middles[inside] - (clip.start + clip.end) / 2) / CLIP
            rows.append(len(cells) + inside)
            columns.append(np.full(len(inside), len(clips)))
            # A bell that falls to an eighth at the clip's ends.
            weights.append(np.exp(-8 * off_centre**2))
            clips.append(clip)
        cells += [Span(start, end) for start, end in pairwise(edges.tolist())]
    row, column, weight = map(np.concatenate, (rows, columns, weights))
    return SpeechGrid(
        cells, clips, csr_array((weight / np.bincount(row, weight)[row], (row, column)))
    )


def _clips_in(span: Span) -> list[Span]:
    slack = max(0, span.length - CLIP)
    steps = round(slack / _CLIP_STEP)
    offsets = [slack * step // steps for step in range(steps + 1)] if steps else [slack // 2]
    return [Span(span.start + at, min(span.end, span.start + at + CLIP)) for at in offsets]
