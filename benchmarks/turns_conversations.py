"""Conversations with known turns, spliced from corpora in which one person speaks a clip."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import cycle
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.corpora import clips_of
from engine.audio.decoding import read_audio
from engine.audio.samples import SPEECH_RATE, Samples
from engine.segmentation.speech import Span, find_speech

_CALM = ["neutral", "boredom", "sadness"]
_SPEECH_RMS, _NOISE_RMS = 0.05, 0.0005


@dataclass(frozen=True)
class Style:
    turns: tuple[tuple[int, int], ...]
    """For each speaker in rotation, the fewest and the most clips in a turn."""
    emotional: bool = False
    """Whether each clip may be in any acted emotion, from a whisper to a shout."""
    interjections: float = 0.0
    """The share of turns that are cut to under a second."""
    longest_pause: float = 1.0


STYLES = {
    "long turns": Style(((2, 4), (2, 4))),
    "no pauses": Style(((2, 4), (2, 4)), longest_pause=0),
    "short turns": Style(((1, 1), (1, 1)), interjections=0.25),
    "interview": Style(((1, 1), (7, 11))),
    "emotional": Style(((2, 4), (2, 4)), emotional=True),
    "one speaker": Style(((2, 4),)),
    "one, emotional": Style(((2, 4),), emotional=True),
    "three speakers": Style(((2, 4), (2, 4), (2, 4))),
}


@dataclass(frozen=True)
class Conversation:
    samples: Samples
    turns: list[tuple[Span, str]]
    """The speech in each clip, as it was found in that clip alone, and its speaker."""
    same_sex: bool


def clips_for(corpus: Path, part: str) -> pd.DataFrame:
    """Two in five speakers of each sex are for "development", and the rest for the "report"."""
    clips = clips_of(corpus)
    rank = clips.groupby("sex")["speaker"].rank(method="dense") - 1
    chosen = {"development": rank % 5 < 2, "report": rank % 5 >= 2, "all": rank >= 0}[part]
    return clips[chosen]


def conversations(
    clips: pd.DataFrame, style: Style, count: int, seconds: float = 60, seed: int = 0
) -> Iterator[Conversation]:
    """Two in three are between people of one sex."""
    random = np.random.default_rng(seed)
    if not style.emotional:
        clips = clips[clips["emotion"].isin(_CALM)]
    people = clips.drop_duplicates("speaker").set_index("speaker")["sex"]
    for index in range(count):
        pool = people[people == ("female", "male")[index % 3]] if index % 3 < 2 else people
        pool = pool if len(pool) >= len(style.turns) else people
        chosen = random.choice(pool.index, len(style.turns), replace=False).tolist()
        while index % 3 == 2 and len(chosen) > 1 and people[chosen].nunique() == 1:
            chosen = random.choice(people.index, len(style.turns), replace=False).tolist()
        files = {
            name: list(random.permutation(clips.loc[clips["speaker"] == name, "file"]))
            for name in chosen
        }
        samples, turns = _splice(files, style, seconds, random)
        yield Conversation(samples, turns, people[chosen].nunique() == 1)


def _splice(
    files: dict[str, list[str]], style: Style, seconds: float, random: np.random.Generator
) -> tuple[Samples, list[tuple[Span, str]]]:
    """No clip is used twice, so it ends early if a speaker runs out."""
    parts, turns = [np.zeros(SPEECH_RATE // 2, dtype=np.float32)], []
    for name, (fewest, most) in cycle(zip(files, style.turns, strict=True)):
        if not files[name] or sum(map(len, parts)) > seconds * SPEECH_RATE:
            break
        cut = random.random() < style.interjections
        longest = round(random.uniform(0.6, 1) * SPEECH_RATE) if cut else None
        for _ in range(min(len(files[name]), random.integers(fewest, most + 1))):
            clip, speech = trimmed(files[name].pop())
            clip, start = clip[:longest], sum(map(len, parts))
            turns += [
                (Span(start + span.start, start + min(span.end, len(clip))), name)
                for span in speech
                if span.start < len(clip)
            ]
            # One join in five has no pause at all.
            pause = max(0, random.uniform(-0.25, 1)) * style.longest_pause
            parts += [clip, np.zeros(round(pause * SPEECH_RATE), dtype=np.float32)]
    return with_noise(np.concatenate(parts), random), turns


def with_noise(samples: Samples, random: np.random.Generator) -> Samples:
    return samples + _NOISE_RMS * random.standard_normal(len(samples), dtype=np.float32)


@lru_cache(maxsize=1000)
def trimmed(file: str) -> tuple[Samples, list[Span]]:
    """From its first speech to its last, at one level so that loudness is no cue."""
    samples = read_audio(file, rate=SPEECH_RATE).samples
    speech = find_speech(samples)
    if not speech:
        return samples[:0], []
    first = speech[0].start
    clip = samples[first : speech[-1].end]
    spans = [Span(span.start - first, span.end - first) for span in speech]
    return (clip - clip.mean()) * (_SPEECH_RMS / clip.std()), spans
