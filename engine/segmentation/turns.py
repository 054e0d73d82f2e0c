"""Who speaks when, from embeddings of short overlapping stretches of the speech."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.special import softmax
from sklearn.cluster import KMeans

from engine.audio.samples import SPEECH_RATE, Samples
from engine.progress import Progress
from engine.segmentation.speech import Span

_STEP = SPEECH_RATE // 2
_HEARD = SPEECH_RATE * 8 // 5
_MOST_SPEAKERS = 6


@dataclass(frozen=True)
class VoiceModel:
    embed: Callable[[Iterable[Samples]], Iterator[NDArray[np.float32]]]
    """A unit vector for each clip."""
    same_voice: float
    """Two groups of clips whose means have a higher cosine than this are one person."""


class Turn(NamedTuple):
    span: Span
    speaker: int
    """From 0, in order of first speech."""
    confidence: float


def find_turns(
    samples: Samples,
    speech: Sequence[Span],
    voices: VoiceModel,
    speakers: int | None,
    progress: Progress,
) -> list[Turn]:
    if not speech:
        return []
    cells, heard = [], []
    for span in speech:
        for start in range(span.start, span.end, _STEP):
            cells.append(Span(start, min(span.end, start + _STEP)))
            first = max(span.start, min(start + (_STEP - _HEARD) // 2, span.end - _HEARD))
            heard.append(samples[first : min(span.end, first + _HEARD)])
    rows = []
    for row in voices.embed(heard):
        rows.append(row)
        progress("Telling the voices apart", len(rows), len(heard))
    embeddings = np.stack(rows)
    for count in [speakers] if speakers else range(_MOST_SPEAKERS, 0, -1):
        means = KMeans(min(count, len(rows)), n_init=4, random_state=0).fit(embeddings)
        centres = means.cluster_centers_ / np.linalg.norm(means.cluster_centers_, axis=1)[:, None]
        if np.tril(centres @ centres.T, -1).max() < voices.same_voice:
            break
    order: dict[int, int] = {}
    turns: list[Turn] = []
    for cell, chances in zip(cells, softmax(20 * embeddings @ centres.T, axis=1), strict=True):
        speaker = order.setdefault(int(chances.argmax()), len(order))
        if turns and turns[-1].speaker == speaker and turns[-1].span.end == cell.start:
            cell = Span(turns.pop().span.start, cell.end)
        turns.append(Turn(cell, speaker, float(chances.max())))
    return turns
