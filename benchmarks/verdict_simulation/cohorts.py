"""Cohorts in which the confounds drive both the label and the score."""

from collections.abc import Callable
from dataclasses import dataclass, fields, replace
from typing import Literal

import numpy as np
from scipy.special import expit, ndtri, softmax

from engine.classifiers.examples import Examples
from engine.classifiers.heads.linear import LinearHead
from engine.confounds.confound import Confound
from engine.evaluation.scored import ScoredCohort
from engine.evaluation.splits import leave_one_speaker_out, speaker_folds
from engine.evaluation.target import Target, TargetKind
from engine.evaluation.units import Floats
from engine.workflows.evaluating.cross_validation import CrossValidation

CLASSES = {
    TargetKind.BINARY: ("control", "case"),
    TargetKind.CLASSES: ("mild", "moderate", "severe"),
    TargetKind.NUMBER: (),
}


@dataclass(frozen=True)
class Traits:
    """Of each recording. Age is in standard deviations from 49 years, and sex is -1 or 1."""

    age: Floats
    sex: Floats
    smoking: Floats
    """Log pack-years: the table gives the pack-years themselves, which are very skewed."""
    room: Floats


SHAPES: dict[str, Callable[[Traits], Floats]] = {
    "none": lambda t: 0 * t.age,
    "linear": lambda t: 0.9 * t.age + 0.5 * t.sex,
    "curved": lambda t: 0.9 * (t.age**2 - 1) + 0.5 * t.sex,
    "interacting": lambda t: 0.9 * t.age * t.sex + 0.3 * t.age + 0.3 * t.sex,
    "step": lambda t: 2.0 * (t.age > 0.45) - 0.75 + 0.3 * t.sex,
    "step_in_one_sex": lambda t: 2.5 * (t.age > 0.1) * (t.sex > 0) - 0.6,
    "two_steps": lambda t: 2.0 * (np.abs(t.age - 0.2) < 0.7) - 0.8 + 0.3 * t.age,
    "skewed": lambda t: t.smoking + 0.4 * t.sex,
    "two_numbers": lambda t: 0.6 * t.age + 0.5 * t.smoking + 0.6 * t.age * t.smoking,
    "room": lambda t: 0.9 * t.room + 0.4 * t.age + 0.4 * t.room * t.sex,
}


@dataclass(frozen=True)
class Setting:
    speakers: int = 150
    clips: int = 1
    labels: Literal["by speaker", "within speakers"] = "by speaker"
    shape: str = "linear"
    prevalence: float = 0.4
    noise: float = 1.0
    """Of the score, where the confounds' part has a deviation of about 1."""
    scores: Literal["held out", "own", "audited"] = "held out"
    """Own and audited scores are cross-validated here; audited ones cannot be refitted."""
    signal: float = 0.0
    """How far the label moves the voice, in deviations of the noise."""
    kind: TargetKind = TargetKind.BINARY
    age: Literal["known", "20% missing", "in bands"] = "known"
    features: int = 24
    folds: Literal["five", "loso"] = "five"

    def __str__(self) -> str:
        changed = [
            f"{field.name} {getattr(self, field.name):.2f}"
            if isinstance(field.default, float)
            else f"{field.name} {getattr(self, field.name)}"
            for field in fields(self)[1:]
            if getattr(self, field.name) != field.default
        ]
        return ", ".join([f"{self.speakers} speakers", *changed])


@dataclass(frozen=True)
class Simulated:
    cohort: ScoredCohort
    confounds: list[Confound]
    traits: Traits


def signal_for(within_group_auc: float) -> float:
    return float(np.sqrt(2) * ndtri(within_group_auc))


def simulate(setting: Setting, random: np.random.Generator) -> Simulated:
    """Draws again until two speakers have each class, as cross-validation needs."""
    speaker = np.arange(setting.speakers).repeat(setting.clips)
    while True:
        traits = _traits(speaker, random)
        risk = SHAPES[setting.shape](traits)
        labels = _labels(setting, speaker, risk, random)
        classes = range(len(CLASSES[setting.kind]))
        if all(len(np.unique(speaker[labels == label])) >= 2 for label in classes):
            break
    names = np.arange(setting.speakers).astype("U7")[speaker]
    target = Target("condition", setting.kind, CLASSES[setting.kind])
    cohort = ScoredCohort(target, names, labels, np.zeros(len(names), dtype=np.int64))
    if setting.scores == "held out":
        voice = risk + setting.noise * (_noise(speaker, 1, random)[:, 0] + setting.signal * labels)
        cohort = replace(cohort, scores=_as_scores(setting, voice), held_out=True)
    else:
        features = _features(setting, speaker, traits, random)
        features[:, -1] += setting.noise * setting.signal * labels
        cohort = _cross_validated(setting, cohort, features)
    return Simulated(cohort, _confounds(setting, traits, speaker, random), traits)


def simulate_rivals(
    setting: Setting, signals: list[float], random: np.random.Generator
) -> list[ScoredCohort]:
    """One cohort as several methods score it. Half the variance of their noise is shared."""
    drawn = simulate(replace(setting, scores="held out"), random)
    cohort, speaker = drawn.cohort, np.arange(setting.speakers).repeat(setting.clips)
    shared = _noise(speaker, setting.features, random)
    rivals = []
    for signal in signals:
        heard = (shared + _noise(speaker, setting.features, random)) / np.sqrt(2)
        heard[:, 0] += signal * cohort.labels
        if setting.scores == "held out":
            rivals.append(replace(cohort, scores=_as_scores(setting, heard[:, 0])))
        else:
            rivals.append(_cross_validated(setting, cohort, heard.astype(np.float32)))
    return rivals


def _traits(speaker: Floats, random: np.random.Generator) -> Traits:
    count = speaker[-1] + 1
    age = random.uniform(-np.sqrt(3), np.sqrt(3), count)
    usual_room = random.normal(size=count)[speaker]
    return Traits(
        age=age[speaker],
        sex=random.choice([-1.0, 1.0], count)[speaker],
        smoking=(0.4 * age + 0.9 * random.normal(size=count))[speaker],
        room=np.digitize(usual_room + random.normal(size=len(speaker)), [-0.6, 0.6]) - 1.0,
    )


def _labels(setting: Setting, speaker: Floats, risk: Floats, random: np.random.Generator) -> Floats:
    if setting.labels == "by speaker":
        own_risk = np.bincount(speaker, risk) / setting.clips
        liability = (own_risk + random.logistic(size=setting.speakers))[speaker]
    else:
        liability = risk + random.normal(size=setting.speakers)[speaker] / 2
        liability += random.logistic(size=len(speaker))
    if setting.kind is TargetKind.NUMBER:
        return np.logaddexp(0, liability)
    if setting.kind is TargetKind.CLASSES:
        return np.digitize(liability, [-0.8, 1.2]).astype(float)
    # The liability is about logistic with this scale, so the prevalence is about the one asked for.
    return (liability > 1.17 * np.log(1 / setting.prevalence - 1)).astype(float)


def _noise(speaker: Floats, columns: int, random: np.random.Generator) -> Floats:
    """With a variance of 1, half of which stays with the speaker."""
    lasting = random.normal(size=(speaker[-1] + 1, columns))[speaker]
    return (lasting + random.normal(size=lasting.shape)) / np.sqrt(2)


def _as_scores(setting: Setting, voice: Floats) -> Floats:
    if setting.kind is TargetKind.CLASSES:
        return softmax(voice[:, None] * [-1, 0, 1], axis=1)
    return 0.5 + voice / 3 if setting.kind is TargetKind.NUMBER else expit(voice - 0.4)


def _features(
    setting: Setting, speaker: Floats, traits: Traits, random: np.random.Generator
) -> Floats:
    """An embedding in which the confounds are easy to hear."""
    features = setting.noise * _noise(speaker, setting.features, random)
    features[:, :3] += 2 * np.column_stack([SHAPES[setting.shape](traits), traits.age, traits.sex])
    return features.astype(np.float32)


def _cross_validated(setting: Setting, cohort: ScoredCohort, features: Floats) -> ScoredCohort:
    if setting.folds == "loso":
        folds = leave_one_speaker_out(cohort.speakers)
    else:
        folds = speaker_folds(cohort.speakers, 5, labels=cohort.labels)
    examples = Examples(features, np.arange(len(features)), np.ones(len(features)))
    scored = CrossValidation(
        LinearHead(), cohort.target, cohort.speakers, cohort.labels, folds, examples, examples
    ).run()
    return scored if setting.scores == "own" else replace(scored, refit=None)


def _confounds(
    setting: Setting, traits: Traits, speaker: Floats, random: np.random.Generator
) -> list[Confound]:
    """As the table would give them."""
    years = 49 + 18 * traits.age
    if setting.age == "20% missing":
        # The old are likelier not to say, and the score hears their age all the same.
        chance = np.where(traits.age > 0, 0.3, 0.1)
        years = np.where(random.random(setting.speakers)[speaker] < chance, np.nan, years)
    age = Confound.from_numbers("age", years, [40, 60])
    if setting.age == "in bands":
        age = replace(age, numbers=None, bands_only=True)
    confounds = [Confound.from_numbers("sex", traits.sex)]
    if setting.shape != "skewed":
        confounds.append(age)
    if setting.shape in ("skewed", "two_numbers"):
        confounds.append(Confound.from_numbers("smoking", 8 * np.exp(traits.smoking), [5, 15]))
    if setting.shape == "room":
        confounds.append(Confound.from_numbers("room", traits.room))
    return confounds
