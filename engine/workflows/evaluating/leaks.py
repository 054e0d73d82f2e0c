"""Copies and shared voices in a cohort, and folds through which they cannot leak."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from engine.confounds.controls.copies import find_copies
from engine.confounds.controls.neighbours import linked_groups
from engine.confounds.controls.voice_space import PRIOR
from engine.confounds.controls.voices import find_same_voices, has_common_voice
from engine.encoders import voice
from engine.errors import VoxlensError
from engine.evaluation.units import Indices
from engine.phrases import in_words
from engine.progress import Progress
from engine.study.cache import Arrays
from engine.study.cohort import REPEATED_ROW, Cohort
from engine.study.fold_columns import are_given, choose_folds
from engine.workflows.evaluating.remembered import remembered
from engine.workflows.evaluating.voices import Audible, Listener
from engine.workflows.listening.heard_cohort import HeardCohort
from engine.workflows.listening.plan import front_end

COPY_OF_BASELINE = "It is a copy of a baseline recording."
COPY_ACROSS_FOLDS = "It is a copy of a recording on the other side of the given folds or split."
VOICE_ACROSS_FOLDS = "Its voice has another id on the other side of the given folds or split."


@dataclass(frozen=True)
class Leaks:
    originals: Indices
    """For each row of the table, one row that all its copies share: itself if it has no copy."""
    same_voices: pd.DataFrame
    common_voice: bool
    """Whether most ids sound like one person."""


def find_leaks(heard: HeardCohort, progress: Progress) -> Leaks:
    """Among the rows with enough speech, baselines included."""
    progress("Looking for copies", 0, 0)
    analyses = enumerate(heard.analyses)
    rows = np.array([row for row, each in analyses if each.traits and not each.obstacle])
    audible = [(heard.recordings[row], heard.analyses[row]) for row in rows]
    ids = np.unique(heard.cohort.speakers[heard.cohort.kept]).tolist()
    found = remembered(
        heard.recordings, _ingredients(audible, ids), lambda: _search(audible, ids, progress)
    )
    originals = np.arange(len(heard.analyses))
    originals[rows] = rows[found["copies"]]
    # A row that is listed twice was analysed only once.
    if len(repeated := np.flatnonzero(heard.cohort.reasons == REPEATED_ROW)):
        stretches = [(each.path, each.start, each.end, each.channel) for each in heard.recordings]
        original_of = {stretches[row]: originals[row] for row in rows}
        originals[repeated] = [original_of.get(stretches[row], row) for row in repeated]
    pairs = zip(found["pairs"], found["similarity"], strict=True)
    same = [(ids[one], ids[other], similarity) for (one, other), similarity in pairs]
    voices = pd.DataFrame(same, columns=["speaker", "other", "similarity"])
    return Leaks(originals, voices, bool(found["common"].any()))


def _search(audible: Audible, ids: list[str], progress: Progress) -> Arrays:
    copies = find_copies([each.traits for _, each in audible if each.traits])
    listen = Listener(audible, progress).listen
    voices = find_same_voices(ids, listen)
    return {
        "common": np.array([has_common_voice(ids, listen)]),
        "copies": copies,
        "pairs": np.searchsorted(ids, voices[["speaker", "other"]].to_numpy(np.str_)),
        "similarity": voices["similarity"].to_numpy(float),
    }


def _ingredients(audible: Audible, ids: list[str]) -> Iterator[object]:
    yield from (ids, front_end(), voice.identity(), PRIOR.read_bytes())
    for recording, analysis in audible:
        assert analysis.traits is not None
        stretch = (recording.start, recording.end, recording.channel, recording.within)
        yield analysis.checksum, stretch, recording.speaker, analysis.traits.speech.tolist()


def sealed_folds(
    heard: HeardCohort, leaks: Leaks, folds: int | str, split: str | None, seed: int
) -> tuple[HeardCohort, NDArray[np.int64], NDArray[np.str_]]:
    """The rows to keep, their folds and whose they are, with no audio or voice on two sides."""
    cohort = heard.cohort
    baselines = leaks.originals[cohort.is_baseline]
    heard = heard.excluding(
        cohort.kept[np.isin(leaks.originals[cohort.kept], baselines)], COPY_OF_BASELINE
    )
    given = are_given(folds, split)
    if given:
        voices = _people(cohort, leaks, np.zeros((0, 2), dtype=np.intp))
        for groups, reason in (voices, VOICE_ACROSS_FOLDS), (leaks.originals, COPY_ACROSS_FOLDS):
            kept = heard.cohort.kept
            fold_of = pd.Series(choose_folds(heard.cohort, folds, split, seed))
            # The last fold keeps its rows, so a given test part stays whole.
            heard = heard.excluding(
                kept[fold_of < fold_of.groupby(groups[kept]).transform("max")], reason
            )
    cohort = heard.cohort
    cohort.check_two_classes()
    kept = cohort.kept
    _, first, copies = np.unique(leaks.originals[kept], return_index=True, return_inverse=True)
    people = _people(cohort, leaks, np.column_stack([kept, kept[first][copies]]))[kept]
    try:
        return heard, choose_folds(cohort, folds, split, seed, people), people
    except VoxlensError as error:
        if given or (people == cohort.speakers[kept]).all():
            raise
        raise _too_few_groups(heard, people) from error


def _people(cohort: Cohort, leaks: Leaks, linked_rows: Indices) -> NDArray[np.str_]:
    """For each row, the first id that a voice or a pair of linked rows joins to its own."""
    ids, speaker = np.unique(cohort.speakers, return_inverse=True)
    voices = np.searchsorted(ids, leaks.same_voices[["speaker", "other"]].to_numpy(np.str_))
    return ids[linked_groups(len(ids), np.vstack([voices, speaker[linked_rows]]))][speaker]


def _too_few_groups(heard: HeardCohort, people: NDArray[np.str_]) -> VoxlensError:
    speakers = heard.cohort.speakers[heard.cohort.kept]
    groups = pd.Series(speakers).groupby(people).unique()
    largest = max(groups, key=len)
    return VoxlensError(
        f"{heard.cohort.table.path}: Ids that share a recording or a voice must stay in one fold, "
        f"and that joins the {len(set(speakers))} speakers into {len(groups)}: too few for the "
        f"folds. The largest group is {in_words(sorted(largest))}. Delete the copies and give each "
        "person one id, or ask for fewer folds."
    )
