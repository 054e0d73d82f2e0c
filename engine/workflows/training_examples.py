"""Training examples against drawn baselines, in simulated rooms where the recipe asks for them."""

import zlib
from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from engine.classifiers.examples import Examples, stacked
from engine.classifiers.features import features_of
from engine.classifiers.recipe_tables import BaselineDraws
from engine.encoders.embedded import EmbeddedSpeech
from engine.live.baseline import Baseline, baseline_of
from engine.progress import Progress
from engine.workflows.listening.analysis import analyse
from engine.workflows.listening.heard_cohort import HeardCohort

_AS_RECORDED = 0.3
"""The share of draws that are not in a simulated room."""
_ROOM_CHANGES = 0.3
"""The share in which the baseline's room is drawn anew."""

Room = Mapping[int, EmbeddedSpeech]
"""Each row's speech as it sounds there."""


def training_examples(heard: HeardCohort, seed: int, progress: Progress) -> Examples:
    """Of the kept rows. Each is set against several baselines, since one alone has quirks."""
    recipe = heard.recipe
    if not recipe.varies_examples:
        return heard.examples()
    rooms = _rooms(heard, progress)
    recordings = []
    for row in heard.cohort.kept:
        random = np.random.default_rng([seed, *heard.analyses[row].checksum[:8]])
        count = recipe.baseline.draws if recipe.baseline else len(rooms)
        drawn = [_draw(heard, row, rooms, random) for _ in range(count)]
        usable = [each for each in drawn if _is_usable(*each)]
        usable = usable or [(rooms[0][row], _baseline(heard, row, rooms[0], None, random))]
        features = [
            features_of(recipe, speech, calm.mean if calm else None) for speech, calm in usable
        ]
        shares = np.concatenate([speech.weights for speech, _ in usable]) / len(usable)
        recordings.append((stacked(features), shares))
    return Examples.of(recordings)


def _rooms(heard: HeardCohort, progress: Progress) -> list[Room]:
    """First as recorded. A speaker keeps one room, so that their baseline can share it."""
    rows = [row for row, analysis in enumerate(heard.analyses) if not analysis.obstacle]
    rooms: list[Room] = [{row: each.speech for row, each in enumerate(heard.analyses)}]
    total = heard.recipe.simulated_rooms
    for number in range(total):
        moved = [
            replace(each, room=(zlib.crc32(each.speaker.encode()), number))
            for each in (heard.recordings[row] for row in rows)
        ]
        stage = f"Listening in simulated room {number + 1} of {total}"
        analyses = analyse(moved, heard.recipe, _renamed(progress, stage))
        rooms.append(
            dict.fromkeys(rooms[0], EmbeddedSpeech())
            | {row: each.speech for row, each in zip(rows, analyses, strict=True)}
        )
    return rooms


def _renamed(progress: Progress, stage: str) -> Progress:
    return lambda _, done, total: progress(stage, done, total)


def _draw(
    heard: HeardCohort, row: int, rooms: Sequence[Room], random: np.random.Generator
) -> tuple[EmbeddedSpeech, Baseline | None]:
    def some_room() -> Room:
        if len(rooms) == 1 or random.random() < _AS_RECORDED:
            return rooms[0]
        return rooms[int(random.integers(1, len(rooms)))]

    own = some_room()
    calm = some_room() if len(rooms) > 1 and random.random() < _ROOM_CHANGES else own
    return own[row], _baseline(heard, row, calm, heard.recipe.baseline, random)


def _baseline(
    heard: HeardCohort,
    row: int,
    room: Room,
    draws: BaselineDraws | None,
    random: np.random.Generator,
) -> Baseline | None:
    if not heard.relative:
        return None
    rows = heard.other_calm_rows(row) if heard.recipe.baseline else heard.baseline_rows(row)
    if draws:
        rows = [rows[place] for place in random.permutation(len(rows))[: draws.recordings]]
    return baseline_of([room[each] for each in rows])


def _is_usable(speech: EmbeddedSpeech, calm: Baseline | None) -> bool:
    return not speech.obstacle and not (calm and calm.obstacle)
