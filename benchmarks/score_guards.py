"""The checks around a live score, on real sound: other voices, music and noise, and streams.

python -m benchmarks.score_guards DATA VOICE_CHECK [SOUND...]

VOICE_CHECK is the held-out file of packaging/make_voice_check.py. Each SOUND is music or noise.
"""

import tempfile
from pathlib import Path
from typing import Annotated

import numpy as np
import pandas as pd
import soundfile
import typer

import voxlens
from benchmarks.corpora import labelled_clips
from engine.audio.decoding import read_audio
from engine.audio.samples import SPEECH_RATE
from engine.live.baseline import baseline_of
from engine.live.circumstances import is_another_voice
from engine.progress import ignore_progress
from engine.study.recordings import Recording
from engine.workflows.listening.analysis import analyse_for

CALM_CLIPS, TRIALS, SOUND_S, STREAMED_CLIPS = 4, 3000, 60, 5


def main(
    data: Path, voice_check: Path, sounds: Annotated[list[Path] | None, typer.Argument()] = None
) -> None:
    corpora = {name: labelled_clips(data / name) for name in ("crema-d", "emodb")}
    unheard = sorted({each for clips in corpora.values() for each in clips["speaker"]})[1::2]
    for name, clips in corpora.items():
        voices(name, clips[clips["speaker"].isin(unheard)], voice_check)
    with tempfile.TemporaryDirectory() as folder:
        calm = corpora["emodb"].query("speaker == '03' and stress == 0")["file"].tolist()
        no_speech(sounds or [], calm, Path(folder))
        streams(corpora["emodb"], Path(folder))


def voices(name: str, clips: pd.DataFrame, voice_check: Path) -> None:
    recordings = [Recording(Path(file), file) for file in clips["file"]]
    analyses = analyse_for(voxlens.load_model(), recordings, ignore_progress)
    speech = {row: each.speech for row, each in zip(clips.index, analyses, strict=True)}
    clips = clips[[not each.obstacle for each in analyses]]
    random, rows = np.random.default_rng(0), []
    calm = clips[clips["stress"] == 0].groupby("speaker").groups
    moods = clips.groupby(["speaker", "emotion"]).groups
    for trial in range(TRIALS):
        heard, other = clips.iloc[random.integers(len(clips), size=2)].itertuples()
        owner = other if trial % 3 else heard
        own = random.permutation(calm[owner.speaker])[:CALM_CLIPS]
        baseline = baseline_of([speech[row] for row in own])
        choices = random.permutation(np.setdiff1d(moods[heard.speaker, heard.emotion], own))
        who = "same sex" if owner.sex == heard.sex else "other sex"
        for count in (1, 2, 5) if len(choices) and not baseline.obstacle else ():
            spoken = [speech[row] for row in choices[:count]]
            seconds = np.concatenate([each.speech_s for each in spoken])
            mean = seconds @ np.vstack([each.circumstances for each in spoken]) / seconds.sum()
            warned = is_another_voice(
                mean, seconds.sum(), baseline.circumstances, baseline.speech_s, voice_check
            )
            rows.append(("same person" if owner.speaker == heard.speaker else who, count, warned))
    table = pd.DataFrame(rows, columns=["who", "clips", "warned"])
    print(
        f"Warned of another voice, {name}:\n{table.pivot_table('warned', 'who', 'clips').round(3)}"
    )


def no_speech(sounds: list[Path], calm: list[str], scratch: Path) -> None:
    scores = []
    for sound in sounds:
        samples = read_audio(sound, end=SOUND_S, rate=SPEECH_RATE).samples
        soundfile.write(scratch / "sound.wav", samples / 2, SPEECH_RATE)
        scores += voxlens.replay(scratch / "sound.wav", baseline=calm)["score"].tolist()
    print(f"Music and noise: {np.isfinite(scores).sum()} of {len(scores)} live windows had a score")


def streams(clips: pd.DataFrame, scratch: Path) -> None:
    """Live windows begin and end in mid-word, which no training window does."""
    traces = []
    for _, own in clips.groupby("speaker"):
        calm = own[own["stress"] == 0].sample(CALM_CLIPS, random_state=0)
        for label, rest in own.drop(calm.index).groupby("stress"):
            files = rest["file"].sample(frac=1, random_state=0)[:STREAMED_CLIPS]
            parts = [np.pad(read_audio(file, rate=SPEECH_RATE).samples, 4000) for file in files]
            soundfile.write(scratch / "stream.wav", np.concatenate(parts) / 2, SPEECH_RATE)
            trace = voxlens.replay(scratch / "stream.wav", baseline=calm["file"].tolist())
            traces.append(trace[trace["rate"].notna()].assign(stress=label))
    points = pd.concat(traces)
    shares = {
        "raised": points["score"] >= 0.5,
        "no score": points["score"].isna(),
        "warning": points["warning"] != "",
    }
    print(f"Live points, EmoDB:\n{pd.DataFrame(shares).groupby(points['stress']).mean().round(3)}")


if __name__ == "__main__":
    typer.run(main)
