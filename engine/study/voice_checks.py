"""Checking whose turns are kept: a sketch for the eye, a sample for the ear, and corrections."""

from collections.abc import Iterable
from dataclasses import replace
from enum import StrEnum
from typing import NamedTuple

from engine.annotations.tiers import SECOND, TURNS, Segment, ticks
from engine.study.store.annotations import Layer
from engine.study.store.study import Study
from engine.study.store.tiers import FINAL
from engine.study.voices import INTERVIEWER, PARTICIPANT, Voices
from engine.text import folded

KEPT, REMOVED, NEITHER = "kr "
_STRIP = 400
_SAMPLED_TURNS, _SAMPLE_OF_A_TURN = 10, 3 * SECOND


class Standing(StrEnum):
    """Those that most need a look come first."""

    UNDECIDED = "Left out until confirmed"
    DRAFTED = "Automatic"
    CHECKED = "Confirmed"


class Sketch(NamedTuple):
    standing: Standing
    kept_s: float
    removed_s: float
    doubt: float
    """Of the kept speech, from 0 to 1."""
    strip: str
    """KEPT, REMOVED or NEITHER for each of many equal parts of the recording."""

    @property
    def undecided(self) -> bool:
        return self.standing is Standing.UNDECIDED


def voices_in(study: Study, recording: int) -> Voices:
    turns = study.annotations.segments(Layer(recording, TURNS))
    return Voices(turns, study.recordings.get(recording).voice)


def save_voices(study: Study, recording: int, voices: Voices) -> None:
    with study.database.writing():
        edit = study.annotations.replacement(Layer(recording, TURNS), voices.turns)
        study.annotations.apply(edit)
        study.recordings.set_voice(recording, voices.marked)


def sketches(study: Study) -> dict[int, Sketch]:
    """By id, of the recordings that have turns."""
    layers = study.annotations.layers(tier=TURNS, rater=FINAL)
    turns = {layer.recording: own for layer, own in layers.items()}
    return {
        each.id: sketch(voices, each.duration)
        for each in (study.recordings.all() if turns else ())
        if (voices := Voices(turns.get(each.id, ()), each.voice)).labels
    }


def sketch(voices: Voices, duration: float) -> Sketch:
    kept, removed = _guessed(voices).split()
    strip, part = [NEITHER] * _STRIP, max(1, ticks(duration)) / _STRIP
    for mark, turns in ((REMOVED, removed), (KEPT, kept)):
        for turn in turns:
            first, last = (min(_STRIP, max(0, round(at / part))) for at in (turn.start, turn.end))
            strip[first:last] = mark * (last - first)
    doubt = sum((1 - turn.confidence) * _seconds([turn]) for turn in kept) / (_seconds(kept) or 1)
    standing = Standing.DRAFTED if voices.drafted else Standing.CHECKED
    standing = Standing.UNDECIDED if voices.undecided else standing
    return Sketch(standing, _seconds(kept), _seconds(removed), doubt, "".join(strip))


def sample(voices: Voices, kept: bool) -> list[tuple[float, float]]:
    """Seconds to listen to: the start of each of the least certain turns, in order."""
    turns = sorted(_guessed(voices).split()[not kept], key=lambda turn: turn.confidence)
    return [
        (max(0, turn.start) / SECOND, min(turn.end, turn.start + _SAMPLE_OF_A_TURN) / SECOND)
        for turn in sorted(turns[:_SAMPLED_TURNS])
    ]


def confirmed(voices: Voices) -> Voices:
    turns = [Segment(turn.start, turn.end, turn.label) for turn in voices.turns]
    return Voices(turns, _guessed(voices).marked)


def swapped(voices: Voices) -> Voices:
    """The next voice is kept instead. Labels that name the roles change places."""
    if voices.labels == {PARTICIPANT, INTERVIEWER}:
        other = {PARTICIPANT: INTERVIEWER, INTERVIEWER: PARTICIPANT}
        turns = [replace(turn, label=other.get(folded(turn.label), "")) for turn in voices.turns]
        # Once marked, it is a person's choice, which removing the interviewer again leaves alone.
        return Voices(turns, _guessed(voices).marked)
    labels = sorted({folded(turn.label): turn.label for turn in voices.turns if turn.label}.items())
    now = folded(_guessed(voices).marked)
    return replace(voices, marked=next((text for key, text in labels if key > now), labels[0][1]))


def all_kept(voices: Voices) -> Voices:
    """For a recording in which nobody else speaks after all."""
    label = _guessed(voices).marked
    return Voices([Segment(turn.start, turn.end, label) for turn in voices.turns], label)


def _guessed(voices: Voices) -> Voices:
    """Where nobody is marked: whoever is labelled the participant, or else says the most."""
    if folded(voices.marked) in voices.labels:
        return voices

    def claim(label: str) -> tuple[bool, float]:
        own = (turn for turn in voices.turns if turn.label == label)
        return folded(label) == PARTICIPANT, _seconds(own)

    labels = sorted({turn.label for turn in voices.turns} - {""})
    return replace(voices, marked=max(labels, key=claim, default=""))


def _seconds(turns: Iterable[Segment]) -> float:
    return sum(turn.end - turn.start for turn in turns) / SECOND
