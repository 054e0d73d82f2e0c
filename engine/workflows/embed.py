"""Embeddings for use in other tools."""

from pathlib import Path

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from engine.classifiers.recipe import Recipe, load_recipe
from engine.encoders.embedded import NO_SPEECH, EmbeddedSpeech
from engine.encoders.protocol import Encoder, NamedColumns
from engine.encoders.registry import DEFAULT_ENCODER, find_encoder
from engine.encoders.sources.included import require
from engine.errors import VoxlensError
from engine.files import PathLike, check_outputs, replacing
from engine.progress import Progress, ignore_progress
from engine.study.recordings import Columns
from engine.workflows.listening.analysis import analyse
from engine.workflows.listening.arrays import Sounds, files_among, gathered
from engine.workflows.stretches import Stretch, by_window, identity_columns


def embed(
    inputs: Sounds,
    *,
    encoder: str = DEFAULT_ENCODER,
    windows: bool = False,
    channel: int | None = None,
    file_column: str = "file",
    speaker_column: str = "speaker",
    out: PathLike | None = None,
    progress: Progress = ignore_progress,
) -> pd.DataFrame:
    """A row a recording, or with `windows` a row a window, with its embedding in e0, e1, ...

    Measures that have names, such as those of `voice-measures`, go by them instead.
    They are NaN, and `reason` says why, for a file with no speech or one that cannot be read.
    A `(samples, rate)` pair may stand for a file. `channel`, from 1, hears that one alone.
    """
    chosen = find_encoder(encoder)
    with gathered(inputs, Columns(file_column, speaker_column), channel) as recordings:
        if out is not None:
            check_outputs([Path(out)], [*files_among(inputs), *(each.path for each in recordings)])
            if Path(out).suffix.lower() != ".parquet":
                raise VoxlensError(
                    f"{out}: Embeddings are saved as Parquet. End the name in .parquet."
                )
        if (need := chosen.weights.need()) and need.kind != "download":
            require(chosen.weights)
        recipe = Recipe(name=encoder, encoders=(encoder,), windows=load_recipe("default").windows)
        stretches = list(map(Stretch, recordings, analyse(recordings, recipe, progress)))
    if windows:
        stretches = by_window(stretches)
    named = isinstance(chosen, NamedColumns) and chosen.columns()
    names = named or [f"e{index}" for index in range(chosen.width)]
    embeddings = np.full((len(stretches), chosen.width), np.nan, dtype=np.float32)
    reasons = [""] * len(stretches)
    for row, stretch in enumerate(stretches):
        if len(stretch.analysis.speech):
            embeddings[row] = _mean(chosen, stretch.analysis.speech)
        else:
            reasons[row] = stretch.analysis.unreadable or NO_SPEECH
    frame = identity_columns([stretch.recording for stretch in stretches], timed=windows)
    frame = frame.assign(reason=reasons, warning=[each.analysis.notice for each in stretches])
    frame = frame.join(pd.DataFrame(embeddings, columns=names))
    if out is not None:
        with replacing(Path(out)) as draft:
            frame.to_parquet(draft, index=False)
    return frame


def _mean(encoder: Encoder, speech: EmbeddedSpeech) -> NDArray[np.floating]:
    """Weighted by speech, over the windows in which each value could be measured."""
    if not isinstance(encoder, NamedColumns):
        return speech.weights @ speech.embeddings
    values = np.ma.masked_invalid(encoder.measured(speech.embeddings))
    return np.ma.filled(np.ma.average(values, axis=0, weights=speech.weights), np.nan)
