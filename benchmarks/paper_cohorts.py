"""The tables on which the papers' experiments are repeated, made from EmoDB and CREMA-D."""

from collections.abc import Iterable
from pathlib import Path

import numpy as np
import pandas as pd
import soundfile

from benchmarks.corpora import clips_of
from engine.audio.samples import SPEECH_RATE

SENTENCES = ("DFA", "IOM", "ITH")
MOST_CLIPS_A_PERSON = 20
SHARE_OF_CASES = {"female": 0.7, "male": 0.3}


def emodb(data: Path, work: Path) -> pd.DataFrame:
    return _clips(data, "emodb")


def crema_sentence(data: Path, work: Path) -> pd.DataFrame:
    """Every actor says one sentence in six emotions."""
    clips = _clips(data, "crema-d")
    return clips[clips["sentence"] == SENTENCES[0]]


def utterances(data: Path, work: Path) -> pd.DataFrame:
    """Three clips of one actor and emotion in a row, so that a chunk has a past and a future."""
    crema = _clips(data, "crema-d")
    clips = pd.concat([_clips(data, "emodb"), crema[crema["sentence"].isin(SENTENCES)]])
    clips = clips.dropna(subset="stress").astype({"stress": int})
    clips = clips.assign(part=clips.groupby(["speaker", "emotion"]).cumcount() // 3)
    return pd.DataFrame(
        _joined(own, work / "utterances" / f"{speaker}-{emotion}-{part}.flac")
        for (speaker, emotion, part), own in clips.groupby(["speaker", "emotion", "part"])
        if len(own) == 3
    )


def people(data: Path, work: Path) -> pd.DataFrame:
    """One long recording an actor: sad for a case, else neutral and happy. Cases lean female."""
    clips = _clips(data, "crema-d")
    random = np.random.default_rng(0)
    rows = []
    for sex, own_sex in clips.groupby("sex"):
        actors = random.permutation(sorted(set(own_sex["speaker"])))
        for place, actor in enumerate(actors):
            case = place < SHARE_OF_CASES[str(sex)] * len(actors)
            emotions: Iterable[str] = ["sadness"] if case else ["neutral", "happiness"]
            own = own_sex[(own_sex["speaker"] == actor) & own_sex["emotion"].isin(emotions)]
            row = _joined(own.head(MOST_CLIPS_A_PERSON), work / "people" / f"{actor}.flac")
            rows.append(row | {"sad": int(case)})
    return pd.DataFrame(rows)


def _clips(data: Path, corpus: str) -> pd.DataFrame:
    return clips_of(data / corpus).assign(corpus=corpus).sort_values("file")


def _joined(clips: pd.DataFrame, path: Path) -> dict[str, object]:
    """The first clip's row, for a file that holds them all."""
    sounds, rates = zip(*map(soundfile.read, clips["file"]), strict=True)
    assert set(rates) == {SPEECH_RATE}
    path.parent.mkdir(parents=True, exist_ok=True)
    soundfile.write(path, np.concatenate(sounds).clip(-1, 1), SPEECH_RATE)
    kept = clips.iloc[0][["speaker", "stress", "sex", "age", "corpus"]]
    return {"file": str(path.absolute()), **kept.to_dict()}
