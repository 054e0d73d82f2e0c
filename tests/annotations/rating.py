"""Made-up raters' work, in seconds."""

import numpy as np
import soundfile
from hypothesis import strategies as st

from engine.annotations.agreement import RatedRecording, compare
from engine.annotations.matching import Rules, spellings, units_of
from engine.annotations.tiers import Segment, ticks
from engine.study.store.annotations import Edit, Layer
from engine.study.store.study import create_study
from engine.study.store.tiers import Label, TierSpec

RATERS = ("Rater A", "Rater B", "Rater C", "Rater D")
LABELS = (Label("calm", "#009e73"), Label("tense", "#d55e00"), Label("low", "#0072b2"))


def seg(start, end, label="", **more):
    return Segment(ticks(start), ticks(end), label, **more)


def in_turn(labels):
    """Given boundaries, a second each. A dot is left unlabelled."""
    return [seg(2 * at + 1, 2 * at + 2, each.strip(".")) for at, each in enumerate(labels)]


def rules_for(*layers, tolerance=0.1, finished=False):
    used = [each.label for layer in layers for each in layer]
    return Rules(ticks(tolerance), spellings([], used), finished)


def units(*layers, **options):
    return units_of(dict(zip(RATERS, layers, strict=False)), rules_for(*layers, **options))


def compared(*recordings, duration=10_000, **options):
    """Each recording is its raters' layers, and is of another participant."""
    rules = rules_for(*(layer for layers in recordings for layer in layers), **options)
    work = [dict(zip(RATERS, layers, strict=False)) for layers in recordings]
    rated = [
        RatedRecording(at, "", at, ticks(duration), own, units_of(own, rules))
        for at, own in enumerate(work)
    ]
    return compare(rated, RATERS[: max(map(len, recordings))], rules)


def rated_study(folder, *recordings, tier=None):
    """With the tier "mood", and 20 s of noise for each recording. Their ids count from 1."""
    study = create_study(folder / "study")
    study.tiers.add(tier or TierSpec("mood", labels=LABELS, rated=True))
    for number, layers in enumerate(recordings, 1):
        path = folder / f"take{number}.wav"
        soundfile.write(path, np.random.default_rng(number).normal(0, 0.05, 160_000), 8000)
        recording = study.recordings.add(path, f"P{number}")
        for rater, own in zip(RATERS, layers, strict=False):
            study.annotations.apply(Edit(Layer(recording, "mood", rater), added=tuple(own)))
    return study


@st.composite
def drawn_layer(draw):
    """Intervals on a coarse grid, so that they often touch, tie and nearly match."""
    time, segments = 0, []
    steps = st.tuples(st.integers(0, 2), st.integers(1, 8), st.sampled_from("xyz"))
    for gap, length, label in draw(st.lists(steps, min_size=1, max_size=8)):
        segments.append(seg((time + gap) / 10, (time + gap + length) / 10, label))
        time += gap + length
    return segments
