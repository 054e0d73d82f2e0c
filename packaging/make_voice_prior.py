"""Make resources/speaker_encoder/voice_prior.npz: where voices lie, and how one voice varies.

python packaging/make_voice_prior.py DATA, where DATA holds crema-d/ and emodb/.
"""

import sys
from pathlib import Path

import numpy as np

from benchmarks.corpora import labelled_clips
from engine.classifiers.recipe import load_recipe
from engine.confounds.controls.voice_space import PRIOR, scatter_within
from engine.encoders import voice
from engine.progress import ignore_progress
from engine.study.recordings import Recording
from engine.workflows.evaluating.voices import Listener
from engine.workflows.listening.analysis import analyse

# The other half of CREMA-D's actors is kept for measuring the control.
SPEAKERS = {"crema-d": slice(None, None, 2), "emodb": slice(None)}


def voiceprints(corpus: Path, chosen: slice) -> list[np.ndarray]:
    """All the pieces of each chosen speaker's clips with a `stress` label."""
    clips = labelled_clips(corpus)
    speakers = sorted(set(clips["speaker"]))[chosen]
    recordings = [
        Recording(Path(clip.file), clip.file, clip.speaker)
        for clip in clips[clips["speaker"].isin(speakers)].itertuples()
    ]
    analyses = analyse(recordings, load_recipe("default"), ignore_progress, with_traits=True)
    heard = [each for each in zip(recordings, analyses, strict=True) if not each[1].obstacle]
    return list(Listener(heard, ignore_progress).listen(speakers, sys.maxsize).values())


def main(data: Path) -> None:
    prints = [own for name, chosen in SPEAKERS.items() for own in voiceprints(data / name, chosen)]
    scatter, freedom = scatter_within(prints)
    np.savez_compressed(
        PRIOR,
        encoder=voice.identity(),
        centre=np.mean([pieces.mean(axis=0) for pieces in prints], axis=0),
        within=(scatter / freedom).astype(np.float32),
    )
    print(f"{len(prints)} speakers, {sum(map(len, prints))} pieces")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
