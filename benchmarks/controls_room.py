"""The room control's false findings, and its findings and verdicts under planted faults.

python -m benchmarks.controls_room DATA alarms|faults, where DATA holds crema-d/ and emodb/.
"""

import tempfile
from pathlib import Path
from typing import Literal

import numpy as np
import pandas as pd
import typer

from benchmarks.controls_faults import ROOMS, analysed, audible_clips, planted
from engine.classifiers.examples import Examples
from engine.classifiers.heads.linear import LinearHead
from engine.confounds.confound import Confound
from engine.confounds.controls.room import RoomCheck, check_room
from engine.confounds.independence import conditional_independence
from engine.evaluation.scored import ScoredCohort
from engine.evaluation.splits import speaker_folds
from engine.evaluation.target import Target, TargetKind
from engine.workflows.evaluating.cross_validation import CrossValidation

TARGET = Target("label", TargetKind.BINARY, ("control", "case"))
LABELLINGS, COHORTS, SPEAKERS, CLIPS = 300, 40, 40, 3
ROOM_ONLY = [
    *((fault, 0.8) for fault in ROOMS if fault not in ("clean", "telephone")),
    *((fault, 1.0) for fault in ("noise", "telephone")),
    ("noise", 0.65),
]
REAL_LABEL = [("faint noise", 0.8), ("noise", 0.7)]


def unscored(clips: pd.DataFrame, labels, seed: int) -> ScoredCohort:
    speakers, labels = clips["speaker"].to_numpy(np.str_), np.asarray(labels, dtype=float)
    return ScoredCohort(TARGET, speakers, labels, speaker_folds(speakers, 5, seed, labels))


def room_of(clips: pd.DataFrame, labels, seed: int = 0) -> RoomCheck:
    return check_room(unscored(clips, labels, seed), [a.traits for a in clips["analysis"]], seed)


def false_findings(clips: pd.DataFrame) -> None:
    people = clips.drop_duplicates("speaker").set_index("speaker")
    draws = {
        "random by speaker": lambda some, random: random.random(len(some)) < 0.5,
        "sex in 90%": lambda some, random: (
            (some["sex"] == "male") ^ (random.random(len(some)) < 0.1)
        ),
    }
    for count in 20, len(people):
        for name, draw in draws.items():
            checks = []
            for seed in range(LABELLINGS):
                random = np.random.default_rng(seed)
                some = people.sample(count, random_state=random)
                own = clips[clips["speaker"].isin(some.index)]
                own = own.groupby("speaker").sample(CLIPS, random_state=random)
                labels = own["speaker"].map(pd.Series(draw(some, random), some.index))
                checks.append(room_of(own, labels, seed))
            print(
                f"{name}, {count} speakers, {LABELLINGS} labellings: "
                f"{sum(each.predicts_target for each in checks)} findings, "
                f"{sum(each.confound is not None for each in checks)} adjusted"
            )


def outcome(clips: pd.DataFrame, seed: int) -> tuple[bool, bool, bool]:
    """Whether the room is found, and whether the scores pass without it and as the verdict does."""
    cohort, room = unscored(clips, clips["label"], seed), room_of(clips, clips["label"], seed)
    examples = Examples.of([(a.speech.embeddings, a.speech.weights) for a in clips["analysis"]])
    scored = CrossValidation(
        LinearHead(), TARGET, cohort.speakers, cohort.labels, cohort.folds, examples, examples
    ).run()
    sex = Confound.from_categories("sex", clips["sex"].tolist())
    before = after = conditional_independence(scored, [sex], seed=seed).dependent
    if room.confound:
        after = conditional_independence(scored, [sex, room.confound], seed=seed).dependent
    return room.predicts_target, before, after


def cohort_with(versions: dict, fault: str, share: float, emotion: str, seed: int) -> pd.DataFrame:
    """`share` of the cases have the fault, and `share` of the controls do not."""
    ids = np.random.default_rng(seed).permutation(
        sorted(set(versions["neutral", fault]["speaker"]))
    )
    parts = []
    for place, speaker in enumerate(ids[:SPEAKERS]):
        case = place % 2 == 1
        faulty = case == (place < share * SPEAKERS)
        clips = versions[emotion if case else "neutral", fault if faulty else "clean"]
        parts.append(clips[clips["speaker"] == speaker].assign(label=case))
    return pd.concat(parts)


def recorded_again(clips: pd.DataFrame, fault: str) -> pd.DataFrame:
    with tempfile.TemporaryDirectory() as folder:
        analyses = analysed([planted(file, fault, Path(folder)) for file in clips["file"]])
    return clips.assign(analysis=analyses)[[not each.obstacle for each in analyses]]


def planted_faults(clips: pd.DataFrame) -> None:
    versions = {}
    for emotion, settings in ("neutral", ROOM_ONLY), ("anger", REAL_LABEL):
        some = clips[clips["emotion"] == emotion].groupby("speaker").sample(CLIPS, random_state=0)
        for fault in {"clean", *(fault for fault, _ in settings)}:
            versions[emotion, fault] = recorded_again(some, fault)
        for fault, share in settings:
            cohorts = (cohort_with(versions, fault, share, emotion, s) for s in range(COHORTS))
            found, before, after = np.sum([outcome(c, s) for s, c in enumerate(cohorts)], axis=0)
            print(
                f"cases {emotion}, {fault}, {share:.0%}: of {COHORTS}, found {found}, "
                f"passed unadjusted {before}, passed {after}",
                flush=True,
            )


def show(name: str, room: RoomCheck) -> None:
    print(
        f"{name}: AUC {room.figure.value:.2f}, p {room.p_value:.3f}, differs in "
        f"{room.differences}, finding {room.predicts_target}"
    )


def main(data: Path, part: Literal["alarms", "faults"]) -> None:
    crema = audible_clips(data / "crema-d")
    if part == "alarms":
        emodb = audible_clips(data / "emodb")
        show("CREMA-D stress", room_of(crema, crema["stress"]))
        show("CREMA-D sex", room_of(crema, crema["sex"] == "male"))
        show("EmoDB stress", room_of(emodb, emodb["stress"]))
        traits = [each.traits for each in emodb["analysis"]]
        floors = pd.Series([each.floor_db.mean() for each in traits]).groupby(emodb["stress"])
        print(
            f"EmoDB: {np.mean([each.has_pause for each in traits]):.0%} have a pause; quietest "
            f"frames by stress, dB: {floors.mean().round(1).to_dict()}"
        )
        for fault in "noise", "hum", "low-pass", "telephone":
            mixed = pd.concat([emodb[::2], recorded_again(emodb[1::2], fault)])
            show(f"EmoDB, {fault} in every other clip", room_of(mixed, mixed.index % 2))
        false_findings(crema)
    else:
        planted_faults(crema)


if __name__ == "__main__":
    typer.run(main)
