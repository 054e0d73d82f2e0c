"""Which of a visit's baseline takes a take can be compared with."""

from collections.abc import Mapping, Sequence

import numpy as np

from engine.audio.room_change import room_changed
from engine.study.store.attempts import Attempt, Facts
from engine.study.store.protocol_tiers import BASELINE_LABEL

OTHER_ROOM = "The room has changed since the baseline."


def microphone_of(device: Mapping[str, str]) -> str:
    """Behind a sound server, every microphone can have the server's name."""
    return device.get("source") or device.get("name", "")


def other_microphone(device: Mapping[str, str], calm: Facts) -> str:
    """In words, or nothing. A score against that baseline would measure the microphone."""
    own, theirs = microphone_of(device), microphone_of(calm.device)
    differs = own and theirs and own != theirs
    return f"It was recorded with {own}, but the baseline with {theirs}." if differs else ""


def baseline_takes_for(take: Attempt, of_its_run: Sequence[Attempt]) -> dict[int, Attempt]:
    """By the recording of each baseline that counts: itself, or a superseded one in its place.

    A baseline retaken for a new room or microphone does not serve the takes made in the old one.
    """
    calm = [each for each in of_its_run if each.facts.condition == BASELINE_LABEL and each.usable]
    found = {}
    for counting in calm:
        if counting.counts and counting.recording:
            own = counting.facts
            elsewhere = [
                each
                for each in calm
                if each.step == counting.step
                and (_unlike(each.facts, own) or _unlike(own, each.facts))
            ]
            choices = [counting, *reversed(elsewhere)]
            found[counting.recording] = min(choices, key=lambda each: _distance(take, each))
    return found


def mismatch(take: Attempt, of_its_run: Sequence[Attempt]) -> str:
    """Why a take cannot be set against the baseline that counts, or nothing."""
    if take.facts.condition == BASELINE_LABEL:
        return ""
    for calm in baseline_takes_for(take, of_its_run).values():
        if unlike := _unlike(take.facts, calm.facts):
            return unlike
        if not calm.counts:
            return f"Its room or microphone is that of the baseline's take {calm.number}."
    return ""


def _unlike(take: Facts, calm: Facts) -> str:
    changed = (
        take.room and calm.room and room_changed(np.array([take.room]), np.array(calm.room))[0]
    )
    return other_microphone(take.device, calm) or (OTHER_ROOM if changed else "")


def _distance(take: Attempt, calm: Attempt) -> tuple[bool, float]:
    apart = sum(abs(a - b) for a, b in zip(take.facts.room, calm.facts.room, strict=False))
    return bool(other_microphone(take.facts.device, calm.facts)), apart
