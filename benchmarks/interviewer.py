"""How well a study's interviewer is removed, in interviews spliced from one corpus.

python -m benchmarks.interviewer DATA/crema-d [--people 20] [--seed 10]
"""

import argparse
import random
import tempfile
import time
from collections.abc import Sequence
from itertools import pairwise, product
from pathlib import Path

import numpy as np
import pandas as pd
import soundfile

import voxlens
from engine.audio.decoding import read_audio
from engine.audio.samples import SPEECH_RATE
from engine.audio.simulated_rooms import in_room
from engine.study.study_tables import read_table_or_study

Seconds = list[tuple[float, float]]


def splice(path: Path, turns: Sequence[Sequence[str]], room: int | None = None) -> Seconds:
    """Writes each turn's clips in order, and gives when each turn is."""
    parts = [
        np.concatenate([read_audio(clip, rate=SPEECH_RATE).samples for clip in turn])
        for turn in turns
    ]
    samples = np.concatenate(parts)
    path.parent.mkdir(parents=True, exist_ok=True)
    soundfile.write(path, samples if room is None else in_room(samples, (0, room)), SPEECH_RATE)
    ends = np.cumsum([0, *map(len, parts)]) / SPEECH_RATE
    return list(pairwise(ends))


def overlap(some: Sequence[tuple[float, float]], others: Seconds) -> float:
    return sum(max(0, min(b, d) - max(a, c)) for (a, b), (c, d) in product(some, others))


def measure(clips: pd.DataFrame, people: int, asks: int, rooms: bool, seed: int) -> str:
    draw = random.Random(seed)
    speakers = sorted(set(clips["speaker"]))
    interviewer, *others = draw.sample(speakers, min(people + 1, len(speakers)))
    calm = clips[clips["emotion"].isin(["neutral", "sadness", "boredom"])]
    questions = calm[calm["speaker"] == interviewer]["file"].tolist()
    with tempfile.TemporaryDirectory() as scratch:
        asked, study = {}, Path(scratch, "study")
        for number, person in enumerate(others):
            answers = clips[clips["speaker"] == person]["file"].tolist()
            sides = [(questions, asks), (answers, 4 - asks)] * 3
            path = Path(scratch, "audio", f"{person}.wav")
            turns = [draw.sample(*side) for side in sides]
            asked[path.name] = splice(path, turns, number if rooms else None)[::2]
        voxlens.import_study(study, Path(scratch, "audio"))
        began = time.process_time()
        report = voxlens.remove_interviewer(study)
        spent = time.process_time() - began
        table = read_table_or_study(study, ())
    kept = {
        row[0]: each.within for row, each in zip(table.cells, table.listings.values(), strict=True)
    }
    leaks = [
        (overlap(own, asked[name]), sum(end - start for start, end in own))
        for name, own in kept.items()
        if own
    ] or [(0, 1)]
    leaked, total = np.sum(leaks, axis=0)
    return (
        f"recognised in {len(report.removed)} of {len(others)}; of what is kept, "
        f"{leaked / total:.1%} is the interviewer, at worst {max(a / b for a, b in leaks):.0%}; "
        f"{spent:.0f} CPU-s"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--people", type=int, default=20)
    parser.add_argument("--seed", type=int, default=10)
    options = parser.parse_args()
    clips = pd.read_csv(options.corpus / "cohort.csv", dtype=str)
    clips["file"] = [str(options.corpus / file) for file in clips["file"]]
    for place, (rooms, asks) in enumerate(product((False, True), (2, 1))):
        outcome = measure(clips, options.people, asks, rooms, options.seed + place)
        print(f"{'A room each' if rooms else 'One room'}, asking {asks / 4:.0%}: {outcome}")


if __name__ == "__main__":
    main()
