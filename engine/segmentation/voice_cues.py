"""What tells voices apart in a recording, after learnt projections that play down mood and words.

The projections come from packaging/make_turn_projections.py.
"""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
from safetensors.numpy import load_file

from engine.segmentation.speech_grid import SpeechGrid
from engine.segmentation.timbre import CellSounds
from engine.segmentation.voice_groups import Rows
from resources import RESOURCES

PROJECTIONS = RESOURCES / "turns" / "projections.safetensors"
_CEPSTRA_BESIDE_EMBEDDING = 0.1
_RAW_BESIDE_PROJECTED = 1.5


@dataclass(frozen=True)
class VoiceCues:
    grid: SpeechGrid
    sounds: CellSounds
    embeddings: Rows
    """Of the clips, as the encoder gave them."""
    voices: Rows
    """Of the clips. The embeddings are kept in them, for voices unlike those learnt from."""
    spectra: Rows
    """Of the cells: projected cepstra, in which one speaker's total variance is about 1."""


def cues_of(grid: SpeechGrid, sounds: CellSounds, embeddings: Rows, projections: Path) -> VoiceCues:
    learnt = load_file(projections)
    described = describe_clips(grid, sounds, embeddings)
    # The clips' projection is for the bundled encoder. ECAPA's embeddings have another width.
    if described.shape[1] == len(learnt["clips"]):
        voices = np.hstack([described @ learnt["clips"], _RAW_BESIDE_PROJECTED * embeddings])
    else:
        voices = embeddings
    return VoiceCues(grid, sounds, embeddings, voices, sounds.cepstra @ learnt["cells"])


def describe_clips(grid: SpeechGrid, sounds: CellSounds, embeddings: Rows) -> Rows:
    return np.hstack([embeddings, _CEPSTRA_BESIDE_EMBEDDING * grid.clip_means(sounds.cepstra)])
