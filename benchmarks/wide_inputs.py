"""A small and a large input of each kind, for commands.py and window_stalls.py.

python -m benchmarks.wide_inputs DATA small|large FOLDER
"""

from pathlib import Path
from typing import NamedTuple

import numpy as np
import typer

from benchmarks import rater_agreement, study_scale
from benchmarks.made_speech import write_cohort, write_recording, write_table
from engine.annotations.tiers import Tier, TierKind
from engine.exchange.files import write_annotations
from engine.study.store.annotations import Edit, Layer
from engine.study.store.study import create_study
from engine.study.store.tiers import TierSpec


class Size(NamedTuple):
    cohort_hours: float
    speakers: int
    talk_s: int
    people: int
    sites: int
    segments: int
    """Of each of three raters, two seconds apart in one recording."""
    participants: int
    """Of ten recordings each, in a study with no audio."""

    def __str__(self) -> str:
        return (
            f"a cohort of {60 * self.cohort_hours:g} minutes and {self.speakers} speakers; talks "
            f"of {self.talk_s} s; a table of {self.people:,} people; a recording of "
            f"{self.segments / 30:.0f} minutes with {3 * self.segments:,} ratings; a study of "
            f"{10 * self.participants:,} recordings"
        )


SIZES = {
    "small": Size(0.05, 12, 45, 400, 2, 30, 10),
    "large": Size(0.5, 300, 240, 30_000, 20, 3000, 5000),
}


def write_inputs(data: Path, size: Size, folder: Path) -> None:
    random = np.random.default_rng(0)
    write_cohort(data, folder / "cohort", size.cohort_hours, size.speakers)
    write_recording(data, folder / "calm.wav", 20)
    write_recording(data, folder / "take.wav", size.talk_s)
    write_recording(data, folder / "talk.wav", size.talk_s, voices=2)
    _write_people(folder, size, random)
    (folder / "svm.toml").write_text('encoders = ["whisper-tiny"]\n[head]\nname = "svm"\n')
    study_scale.write_study(folder / "listed", size.participants)
    work = rater_agreement.simulated(random, size.segments, 3)
    tiers = [Tier(rater, TierKind.INTERVAL, tuple(own)) for rater, own in work.items()]
    write_annotations(tiers, folder / "ratings.TextGrid")
    long = write_recording(data, folder / "long.wav", 2 * size.segments + 2)
    with create_study(folder / "rated") as study:
        study.tiers.add(TierSpec("mood", rated=True))
        study.tiers.add(TierSpec("words"))
        number = study.recordings.add(long, "P1", link=True)
        layers = {Layer(number, "mood", rater): own for rater, own in work.items()}
        layers[Layer(number, "words")] = next(iter(work.values()))
        study.annotations.apply(*(Edit(each, added=tuple(own)) for each, own in layers.items()))
        study.recordings.add(folder / "talk.wav", "P2", link=True)


def _write_people(folder: Path, size: Size, random: np.random.Generator) -> None:
    sexes, sites = ("female", "male"), [f"site {number}" for number in range(size.sites)]
    people = [
        {"ill": ill, "sex": random.choice(sexes), "age": random.integers(20, 80)}
        | {"site": random.choice(sites), "score": round(0.2 * ill + 0.8 * random.random(), 3)}
        for ill in random.integers(0, 2, size.people)
    ]
    write_table(folder / "people.csv", people)
    groups = [
        {"sex": sex, "site": site, "size": size.people // (2 * size.sites)}
        | {"prevalence": round(random.uniform(0.1, 0.6), 2)}
        for sex in sexes
        for site in sites
    ]
    write_table(folder / "groups.csv", groups)


def main(data: Path, size: str, folder: Path) -> None:
    write_inputs(data.resolve(), SIZES[size], folder.resolve())
    print(f"{size.capitalize()}: {SIZES[size]}.")


if __name__ == "__main__":
    typer.run(main)
