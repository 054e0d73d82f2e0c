"""Make resources/speaker_encoder/voice_check.safetensors, which tells a voice from a baseline's.

python packaging/make_voice_check.py DATA [--held-out FILE]

DATA holds crema-d/ and emodb/. FILE gets a second version, learnt without every other speaker,
for benchmarks/score_guards.py to report on.
"""

from pathlib import Path

import numpy as np
import pandas as pd
import typer
from make_turn_projections import shrunk
from safetensors.numpy import save_file
from scipy.linalg import eigh
from sklearn.linear_model import Ridge

from benchmarks.corpora import labelled_clips
from engine.classifiers.recipe import load_recipe
from engine.encoders import voice
from engine.live.circumstances import VOICE, VOICE_CHECK
from engine.progress import ignore_progress
from engine.study.recordings import Recording
from engine.workflows.listening.analysis import analyse

# Without its extra weight, EmoDB's ten speakers would be lost among CREMA-D's.
CORPUS_WEIGHTS = {"crema-d": 1, "emodb": 5}
DIRECTIONS = 32
# A mood lasts, so more speech does not average it away as it does the words.
MOOD_WEIGHT = 10
WITHIN_SHRINKAGE, BETWEEN_SHRINKAGE, AGITATION_PENALTY = 2, 0.2, 3


def main(data: Path, held_out: Path | None = None) -> None:
    clips = pd.concat([heard(data / corpus) for corpus in CORPUS_WEIGHTS], ignore_index=True)
    save(clips, VOICE_CHECK)
    if held_out:
        save(clips[clips["speaker"].isin(sorted(set(clips["speaker"]))[::2])], held_out)


def heard(corpus: Path) -> pd.DataFrame:
    clips = labelled_clips(corpus)
    recordings = [Recording(Path(file), file) for file in clips["file"]]
    analyses = analyse(recordings, load_recipe("starter"), ignore_progress, with_circumstances=True)
    voices = [
        None if each.obstacle else each.speech.weights @ each.speech.circumstances[:, VOICE]
        for each in analyses
    ]
    return clips.assign(corpus=corpus.name, voice=voices).dropna(subset="voice")


def save(clips: pd.DataFrame, path: Path) -> None:
    counted = clips.loc[clips.index.repeat(clips["corpus"].map(CORPUS_WEIGHTS))]
    directions = {"identity": identity_directions(counted), "agitation": agitation(clips)}
    arrays = {name: np.ascontiguousarray(each, np.float32) for name, each in directions.items()}
    save_file(arrays, path, {"encoder": voice.identity()})
    print(f"{path}: {clips['speaker'].nunique()} speakers, {len(clips)} clips")


def means(clips: pd.DataFrame, *by: str) -> np.ndarray:
    voices = pd.DataFrame(np.stack(clips["voice"]))
    return voices.groupby([clips[name].to_numpy() for name in by]).transform("mean").to_numpy()


def identity_directions(clips: pd.DataFrame) -> np.ndarray:
    """Linear discriminants, scaled so that one person's clips have a total variance of 1."""
    people = means(clips, "speaker")
    within = np.cov((np.stack(clips["voice"]) - people).T)
    moods = np.cov((means(clips, "speaker", "emotion") - people).T)
    between = np.cov((people - means(clips, "corpus")).T)
    ratios, directions = eigh(
        shrunk(between, BETWEEN_SHRINKAGE), shrunk(within, WITHIN_SHRINKAGE) + MOOD_WEIGHT * moods
    )
    best = (directions * np.sqrt(ratios / (ratios + 1)))[:, ::-1][:, :DIRECTIONS]
    return best / np.sqrt(np.trace(best.T @ within @ best))


def agitation(clips: pd.DataFrame) -> np.ndarray:
    """It rises by about 1 from calm to agitated, and as little as it can between people."""
    people = means(clips, "speaker")
    changes = np.vstack([np.stack(clips["voice"]) - people, people - people.mean(axis=0)])
    wanted = np.append(clips["stress"] - clips["stress"].mean(), np.zeros(len(clips)))
    return Ridge(AGITATION_PENALTY).fit(changes, wanted).coef_


if __name__ == "__main__":
    typer.run(main)
