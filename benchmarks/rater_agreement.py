"""How often the intervals of agreement hold the truth, and how time grows with the segments.

python -m benchmarks.rater_agreement
"""

import tempfile
import time
from pathlib import Path

import numpy as np
import soundfile

from engine.annotations.agreement import RatedRecording, compare
from engine.annotations.matching import Rules, spellings, units_of
from engine.annotations.tiers import SECOND, Segment
from engine.study.store.annotations import Edit, Layer
from engine.study.store.study import create_study
from engine.study.store.tiers import TierSpec
from engine.workflows.annotation.agreement import rater_agreement

LABELS = ("calm", "tense", "low")
RULES = Rules(SECOND // 10, spellings(LABELS, ()))
RATERS = ("Rater A", "Rater B", "Rater C")
COHORTS = 400
CARE = (6, 1.5)
"""The beta distribution of how often raters hear a participant's true label, and do not guess."""


def simulated(random: np.random.Generator, segments: int, raters: int) -> dict[str, list[Segment]]:
    care, truth = random.beta(*CARE), random.integers(len(LABELS), size=segments)
    work = {}
    for rater in RATERS[:raters]:
        guesses = random.integers(len(LABELS), size=segments)
        labels = np.where(random.random(segments) < care, truth, guesses)
        starts = (2 * np.arange(segments) + 1 + random.normal(0, 0.03, segments)) * SECOND
        work[rater] = [
            Segment(int(start), int(start) + SECOND, LABELS[label])
            for start, label in zip(starts, labels, strict=True)
        ]
    return work


def coverage(participants: int) -> tuple[float, float]:
    """Of alpha and of kappa. With equally common labels, both are the mean of care squared."""
    random, (a, b) = np.random.default_rng(participants), CARE
    truth, held = a * (a + 1) / ((a + b) * (a + b + 1)), []
    for _ in range(COHORTS):
        work = [simulated(random, 20, 2) for _ in range(participants)]
        cohort = [
            RatedRecording(n, "", n, 0, own, units_of(own, RULES)) for n, own in enumerate(work)
        ]
        overall, [pair] = compare(cohort, RATERS[:2], RULES)
        held.append(
            [f.low <= truth <= f.high for f in (overall.figures["alpha"], pair.figures["kappa"])]
        )
    return tuple(np.mean(held, axis=0))


def seconds(participants: int, segments: int) -> float:
    random = np.random.default_rng(0)
    with tempfile.TemporaryDirectory() as folder, create_study(Path(folder, "study")) as study:
        audio = Path(folder, "silence.flac")
        soundfile.write(audio, np.zeros(8000 * (2 * segments + 2), dtype=np.int16), 8000)
        study.tiers.add(TierSpec("mood", rated=True))
        edits = []
        for person in range(participants):
            recording = study.recordings.add(audio, f"P{person}", link=True)
            for rater, own in simulated(random, segments, 3).items():
                edits.append(Edit(Layer(recording, "mood", rater), added=tuple(own)))
        study.annotations.apply(*edits)
        began = time.process_time()
        rater_agreement(study.folder, "mood")
        return time.process_time() - began


if __name__ == "__main__":
    for people, each in ((100, 10), (100, 100), (100, 1000), (1, 10_000)):
        print(f"{people} recordings of {each} segments, 3 raters: {seconds(people, each):.1f} s")
    for people in (5, 10, 30):
        print("{} participants: alpha {:.1%}, kappa {:.1%}".format(people, *coverage(people)))
