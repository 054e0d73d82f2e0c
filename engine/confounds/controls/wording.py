"""The controls' findings and methods, in words."""

from collections import defaultdict
from collections.abc import Sequence

import pandas as pd

from engine.audio.traits import Traits
from engine.confounds.controls.outcome import Controls
from engine.confounds.controls.room import RoomCheck
from engine.confounds.controls.room_features import is_normalised, is_tightly_cut
from engine.findings import Finding
from engine.phrases import in_words, listed

_MOST_NAMED = 4
COMMON_VOICE = Finding(
    "common_voice",
    "Many of the ids sound like one and the same person, who is then on both sides of every split. "
    "Most often the interviewer was kept in place of the participants. Listen to a few, under "
    "Voices on the Cohort page if it is a study, and check the channel and the speaker column.",
)


def findings(controls: Controls, room: RoomCheck) -> list[Finding]:
    found = []
    if len(controls.copies):
        found.append(Finding("duplicate_audio", _copies(controls.copies)))
    if len(controls.same_voices):
        found.append(Finding("same_voice_two_ids", _voices(controls.same_voices)))
    if room.predicts_target:
        found.append(Finding("channel_predicts_target", _room(room, controls.room_adjusted)))
    return found


def method(traits: Sequence[Traits], *, adjusted: bool) -> str:
    sentences = [
        "Copies were sought by spectral fingerprint, and shared voices with Resemblyzer's speaker "
        "encoder; any found were kept on one side of every split.",
        "Ridge regression, with no speaker on both sides, predicted the target from the noise "
        "floor's spectrum, the bandwidth and the sample rate, and each "
        "confound from the embedding.",
        "Few recordings had a pause, so only a loud noise floor could be measured."
        * is_tightly_cut(traits),
        "The recordings had been normalised in level, so only the floor's shape was used."
        * is_normalised(traits),
        "The room's prediction, refitted to all tested recordings, entered the verdict as one more "
        "numeric confound." * adjusted,
    ]
    return " ".join(filter(None, sentences))


def _copies(copies: pd.DataFrame) -> str:
    sets = copies.groupby("set")
    files = defaultdict(list)
    for number, file in zip(copies["set"].tolist(), copies["file"].tolist(), strict=True):
        files[number].append(file)
    named = [in_words(own) for own in files.values()]
    message = f"The same audio appears more than once: {listed(named, _MOST_NAMED, '; ')}."
    labels = copies[copies["label"] != ""].groupby("set")["label"].nunique()
    for differing, what in (labels, "labels"), (sets["speaker"].nunique(), "speakers"):
        if count := (differing > 1).sum():
            where = f"In {count:,} of these {len(named):,} sets the" if len(named) > 1 else "The"
            message += f" {where} copies have different {what}."
    message += " No copy was tested against another"
    if count := copies["left_out"].sum():
        message += f", and {count:,} {'was' if count == 1 else 'were'} left out"
    return f"{message}. Check the files, and delete the extra rows."


def _voices(pairs: pd.DataFrame) -> str:
    named = [
        f"{pair.speaker} and {pair.other} (similarity {pair.similarity:.2f})"
        for pair in pairs.itertuples()
    ]
    return (
        f"These ids sound like one person: {listed(named, _MOST_NAMED, '; ')}. Neither id of a "
        "pair helped to train the model that scored the other, but the figures count them as two "
        "people. Listen to them, and give each person one id."
    )


def _room(room: RoomCheck, adjusted: bool) -> str:
    name = "AUC" if room.scored.target.classes else "concordance"
    differ = "differs" if len(room.differences) == 1 else "differ"
    return (
        f"Without any speech, the room and the equipment predict {room.scored.target.name} ({name} "
        f"{room.figure.value:.2f}): the {in_words(room.differences)} {differ} with it. A model can "
        "score well here by hearing how people were recorded"
        f"{', so the verdict takes the room as one more confound' * adjusted}. Record every group "
        "in the same way if you can."
    )
