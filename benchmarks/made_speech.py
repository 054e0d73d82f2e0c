"""Cohorts and long recordings of any size, made from CREMA-D as 16-bit WAV.

A made speaker is an actor at another speed, heard through a filter of their own. A recording is
a fresh draw of that actor's clips, so no two are alike.
"""

import csv
import wave
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import chain
from pathlib import Path

import numpy as np
import soxr

from engine.audio.decoding import read_audio
from engine.audio.samples import SPEECH_RATE, Samples
from engine.parallel import map_on_cores

RECORDING_S = 9
EMOTIONS = (("neutral", "sadness"), ("anger", "fear"))
"""Those that stand for `stress` 0 and 1."""
_WIDEST_SPEED = 1.25

Row = dict[str, object]


def rows_of(corpus: Path) -> list[Row]:
    with (corpus / "cohort.csv").open(newline="") as table:
        return [row | {"file": corpus / row["file"]} for row in csv.DictReader(table)]


def write_table(path: Path, rows: list[Row]) -> Path:
    with path.open("w", newline="") as table:
        writer = csv.DictWriter(table, rows[0])
        writer.writeheader()
        writer.writerows(rows)
    return path


def write_cohort(data: Path, folder: Path, hours: float, speakers: int) -> Path:
    """Its table has `stress`, which varies within a speaker, and `sex`, `age` and `site`."""
    actors = _actors(data)
    each = max(2, round(hours * 3600 / speakers / RECORDING_S))
    length = round(hours * 3600 * SPEECH_RATE / speakers / each)

    def write_speakers_of(place: int) -> list[Row]:
        actor, rows = _Actor(actors[place]), []
        for number in range(place, speakers, len(actors)):
            random = np.random.default_rng([speakers, length, each, number])
            speed, taps = _WIDEST_SPEED ** random.uniform(-1, 1), _filter(random)
            person = actor.person | {"speaker": f"s{number:05}", "site": "abc"[random.integers(3)]}
            (folder / person["speaker"]).mkdir(parents=True)
            for take in range(each):
                file = f"{person['speaker']}/{person['speaker']}_{take}.wav"
                said = actor.say(EMOTIONS[take % 2], length, speed, random)
                _write_wav(folder / file, [np.convolve(said, taps, "same")])
                rows.append({"file": file, "stress": take % 2} | person)
        return rows

    rows = chain.from_iterable(map_on_cores(write_speakers_of, range(min(speakers, len(actors)))))
    return write_table(folder / "cohort.csv", sorted(rows, key=lambda row: row["file"]))


def write_recording(data: Path, path: Path, seconds: float, voices: int = 1) -> Path:
    """Calm for the first half minute, then by turns. Several voices take 15 s each."""
    actors, turn = [_Actor(rows) for rows in _actors(data)[:voices]], 15 * SPEECH_RATE
    total = round(seconds * SPEECH_RATE)

    def turns() -> Iterator[Samples]:
        for number, start in enumerate(range(0, total, turn)):
            random = np.random.default_rng([total, number])
            emotions, speed = EMOTIONS[number // 2 % 2], random.uniform(0.98, 1.02)
            yield actors[number % voices].say(emotions, min(turn, total - start), speed, random)

    _write_wav(path, turns())
    return path


class _Actor:
    def __init__(self, rows: list[Row]) -> None:
        self._rows = rows
        self._samples = cache(lambda file: read_audio(file, rate=SPEECH_RATE).samples)
        self.person = {name: rows[0][name] for name in ("sex", "age")}

    def say(
        self, emotions: tuple[str, ...], length: int, speed: float, random: np.random.Generator
    ) -> Samples:
        files = [row["file"] for row in self._rows if row["emotion"] in emotions]
        needed, clips, order = round(length * speed) + 64, [], []
        while sum(map(len, clips)) < needed:
            order = order or list(random.permutation(len(files)))
            clips.append(self._samples(files[order.pop()]))
        said = np.concatenate(clips)[:needed]
        return soxr.resample(said, SPEECH_RATE * speed, SPEECH_RATE, "QQ")[:length]


def _actors(data: Path) -> list[list[Row]]:
    by_actor: dict[object, list[Row]] = {}
    for row in rows_of(data / "crema-d"):
        by_actor.setdefault(row["speaker"], []).append(row)
    return list(by_actor.values())


def _filter(random: np.random.Generator) -> Samples:
    taps = np.array([1, *random.normal(0, 0.3, 7)], dtype=np.float32)
    return taps / np.abs(taps).sum()


def _write_wav(path: Path, parts: Iterable[Samples]) -> None:
    """Not with soundfile, which waits for the disk after each of a cohort's 40,000 files."""
    with wave.open(str(path), "wb") as file:
        file.setparams((1, 2, SPEECH_RATE, 0, "NONE", ""))
        for part in parts:
            file.writeframes((part.clip(-0.98, 0.98) * 32767).astype(np.int16).tobytes())
