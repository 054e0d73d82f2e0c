"""Make resources/turns/projections.safetensors: the directions in which people differ, not moods.

python packaging/make_turn_projections.py DATA [--held-out FILE]

DATA holds crema-d/ and emodb/. FILE gets a second version, learnt without the speakers on whom
benchmarks/turns.py reports.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

import numpy as np
import pandas as pd
import typer
from numpy.typing import NDArray
from safetensors.numpy import save_file
from scipy.linalg import eigh

from benchmarks.turns_conversations import clips_for, trimmed, with_noise
from engine.audio.samples import SPEECH_RATE, Samples
from engine.confounds.controls.voice_space import scatter_within
from engine.encoders import voice
from engine.encoders.voice_models import BUNDLED_VOICES
from engine.segmentation.speech import Span
from engine.segmentation.speech_grid import CLIP, grid_over
from engine.segmentation.timbre import sounds_of
from engine.segmentation.voice_cues import PROJECTIONS, describe_clips
from engine.segmentation.voice_groups import Rows

# Without its extra weight, EmoDB's ten speakers would be lost among CREMA-D's.
CORPUS_WEIGHTS = {"crema-d": 1, "emodb": 3}
SHORT_CLIP_S = 0.4, 1.3
CLIP_DIRECTIONS = 96
# A mood lasts, so more speech does not average it away as it does the words.
MOOD_WEIGHT = 10
CLIP_SHRINKAGE, CELL_SHRINKAGE, BETWEEN_SHRINKAGE = 2, 0.03, 2

Covariance = NDArray[np.float64]


@dataclass(frozen=True)
class Speaker:
    corpus: str
    sex: str
    for_development: bool
    emotions: NDArray[np.str_]
    """Of the clips."""
    clips: Rows
    cells: Rows


def main(data: Path, held_out: Path | None = None) -> None:
    speakers = [each for corpus in CORPUS_WEIGHTS for each in hear_corpus(data / corpus)]
    save(speakers, PROJECTIONS)
    if held_out:
        save([each for each in speakers if each.for_development], held_out)


def hear_corpus(corpus: Path) -> list[Speaker]:
    random = np.random.default_rng(0)
    development = set(clips_for(corpus, "development")["speaker"])
    speakers = []
    for name, files in clips_for(corpus, "all").groupby("speaker"):
        emotions, pieces = zip(*pieces_of(files, random), strict=True)
        about = corpus.name, files["sex"].iloc[0], name in development
        speakers.append(Speaker(*about, np.array(emotions), *describe(pieces)))
    return speakers


def pieces_of(files: pd.DataFrame, random: np.random.Generator) -> list[tuple[str, Samples]]:
    """A whole clip and a short one from each file, with its emotion."""
    pieces = []
    for file, emotion in zip(files["file"], files["emotion"], strict=True):
        samples, speech = trimmed(file)
        if not speech:
            continue
        longest = samples[slice(*max(speech, key=lambda span: span.length))]
        for length in CLIP, round(random.uniform(*SHORT_CLIP_S) * SPEECH_RATE):
            start = random.integers(max(0, len(longest) - length) + 1)
            pieces.append((emotion, with_noise(longest[start : start + length], random)))
    return pieces


def describe(pieces: Sequence[Samples]) -> tuple[Rows, Rows]:
    """A row for each piece and for each cell, as if the pieces were one recording."""
    edges = np.cumsum([0, *map(len, pieces)]).tolist()
    grid = grid_over([Span(*pair) for pair in pairwise(edges)])
    sounds = sounds_of(np.concatenate(pieces), grid.cells)
    return describe_clips(grid, sounds, np.stack([*BUNDLED_VOICES.embed(pieces)])), sounds.cepstra


def save(speakers: Sequence[Speaker], path: Path) -> None:
    counted = [each for each in speakers for _ in range(CORPUS_WEIGHTS[each.corpus])]
    kinds = [f"{each.corpus} {each.sex}" for each in counted]
    moods = covariance(
        [pd.DataFrame(each.clips).groupby(each.emotions).mean().to_numpy() for each in counted]
    )
    clips = discriminants([each.clips for each in counted], kinds, CLIP_SHRINKAGE, moods)
    cells = discriminants([each.cells for each in counted], kinds, CELL_SHRINKAGE)
    projections = {"clips": clips[:, :CLIP_DIRECTIONS].copy(), "cells": cells}
    save_file(projections, path, {"encoder": voice.identity()})
    print(f"{path}: {len(speakers)} speakers, {sum(len(each.clips) for each in speakers)} clips")


def discriminants(
    speakers: Sequence[Rows], kinds: Sequence[str], shrinkage: float, moods: Covariance | int = 0
) -> Rows:
    """Linear discriminants, best first, each weighted by how much of it is the speaker.

    Speakers are compared only within their kind: corpus and sex would take the best directions.
    """
    within = covariance(speakers)
    centres = pd.DataFrame([rows.mean(axis=0) for rows in speakers])
    between = covariance([group.to_numpy() for _, group in centres.groupby(np.array(kinds))])
    ratios, directions = eigh(
        shrunk(between, BETWEEN_SHRINKAGE), shrunk(within, shrinkage) + MOOD_WEIGHT * moods
    )
    weighted = (directions * np.sqrt(ratios / (ratios + 1)))[:, ::-1]
    spread = np.sqrt(np.trace(weighted.T @ within @ weighted))
    return np.ascontiguousarray(weighted / spread, dtype=np.float32)


def covariance(groups: Sequence[Rows]) -> Covariance:
    scatter, freedom = scatter_within(groups)
    return scatter / freedom


def shrunk(matrix: Covariance, amount: float) -> Covariance:
    return matrix + amount * matrix.diagonal().mean() * np.eye(len(matrix))


if __name__ == "__main__":
    typer.run(main)
