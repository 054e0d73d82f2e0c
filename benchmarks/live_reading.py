"""What one live reading costs, without the window.

python -m benchmarks.live_reading DATA
"""

import time
from pathlib import Path
from typing import NamedTuple

import numpy as np
import typer

from engine.audio.decoding import read_audio
from engine.audio.samples import SPEECH_RATE, Samples
from engine.classifiers.features import embed_live
from engine.classifiers.model import load_model
from engine.live.hearing import baseline_in
from engine.live.reading import HOP
from engine.live.scorer import LiveScorer
from engine.segmentation.speech import Span


class Times(NamedTuple):
    """Seconds of wall time, but for the last."""

    reading: float
    """The median, from a half second's arrival to its reading, with every guard and measure."""
    score_alone: float
    """The median, from one window of the model's length to its score."""
    mean_reading: float
    """Above the median, since the voice is not checked in every reading."""
    mean_processor_time: float


def time_readings(data: Path) -> Times:
    """The starter on one EmoDB actor who never pauses. Only readings with a score are counted."""
    model = load_model()
    baseline = baseline_in(model, [_joined(data, "03a??N*")])
    stream = _joined(data, "03b*")[: 40 * SPEECH_RATE]
    scorer, walls, processor = LiveScorer(model, SPEECH_RATE, baseline), [], []
    for start in range(0, len(stream) - HOP + 1, HOP):
        wall, used = time.perf_counter(), time.process_time()
        (reading,) = scorer.feed(stream[start : start + HOP])
        if reading.score is not None and reading.time > 4:
            walls.append(time.perf_counter() - wall)
            processor.append(time.process_time() - used)
    recipe, alone = model.card.recipe, []
    length = round(recipe.windows.seconds * SPEECH_RATE)
    for start in range(0, len(stream) - length, 2 * HOP):
        wall = time.perf_counter()
        windows = recipe.windows.live_window(stream[start : start + length], [Span(0, length)])
        model.score(model.features(embed_live(recipe, windows), baseline.mean))
        alone.append(time.perf_counter() - wall)
    return Times(*map(float, [*map(np.median, (walls, alone)), np.mean(walls), np.mean(processor)]))


def _joined(data: Path, pattern: str) -> Samples:
    files = sorted((data / "emodb" / "audio").glob(pattern))
    return np.concatenate([read_audio(file, rate=SPEECH_RATE).samples / 2 for file in files])


def main(data: Path) -> None:
    for name, seconds in time_readings(data)._asdict().items():
        print(f"{name.replace('_', ' ').capitalize()}: {1000 * seconds:.1f} ms")


if __name__ == "__main__":
    typer.run(main)
