"""Scoring recordings with a finished model."""

from collections import defaultdict
from collections.abc import Hashable, Sequence
from dataclasses import replace
from pathlib import Path

import pandas as pd

from engine.classifiers.model import Model, load_model, model_files
from engine.errors import VoxlensError
from engine.files import PathLike, check_csv_output
from engine.live.baseline import Baseline, baseline_of
from engine.live.scoring import Score, score_speech
from engine.progress import Progress, ignore_progress
from engine.reports.spreadsheet import write_csv
from engine.study.recordings import Columns, Recording, baselines_for
from engine.workflows.listening.analysis import Analysis, analyse_for
from engine.workflows.listening.arrays import Sounds, files_among, gathered
from engine.workflows.scoring import score_table
from engine.workflows.stretches import Stretch, by_window, identity_columns

_ALL_BASELINE = "The recording ends within its baseline, so nothing is left to score."


def predict(
    inputs: Sounds,
    *,
    baseline: Sounds = (),
    baseline_first: float | None = None,
    model: PathLike | Model | None = None,
    windows: bool = False,
    channel: int | None = None,
    file_column: str = "file",
    speaker_column: str = "speaker",
    out: PathLike | None = None,
    progress: Progress = ignore_progress,
) -> pd.DataFrame:
    """Score audio files, folders or tables: a row a recording, or with `windows` a row a window.

    The starter model, the default, needs the speaker's calm voice: `baseline` files, the first
    `baseline_first` seconds of each recording, or a table's rows with `baseline` = 1. Where there
    is no score it is NaN, and `reason` says why. A `(samples, rate)` pair may stand for a file.
    `channel`, from 1, hears that one alone.
    """
    scorer = load_model(model)
    columns = Columns(file_column, speaker_column)
    with (
        gathered(inputs, columns, channel) as listed,
        gathered(baseline, columns, channel, baselines=True) as given,
    ):
        if out is not None:
            named = [*files_among(inputs), *files_among(baseline), *model_files(model)]
            check_csv_output(Path(out), [*named, *(each.path for each in listed + given)])
        scored, calm = _pair_with_baselines(listed, given, baseline_first)
        needed = list(dict.fromkeys([*scored, *(each for own in set(calm) for each in own)]))
        analyses = dict(zip(needed, analyse_for(scorer, needed, progress), strict=True))
    for recording in given:
        if analyses[recording].unreadable:
            raise VoxlensError(f"{recording.path}: {analyses[recording].unreadable}")

    baselines = {own: _baseline(own, analyses) for own in set(calm)}
    rows, scores = [], []
    for recording, own in zip(scored, calm, strict=True):
        whole = [Stretch(recording, analyses[recording])]
        unreadable = analyses[recording].unreadable
        if unreadable and baseline_first and not analyses[own[0]].unreadable:
            unreadable = _ALL_BASELINE
        notices = _notices(recording, own, analyses)
        for stretch in by_window(whole) if windows else whole:
            rows.append(stretch.recording)
            score = (
                Score(None, unreadable)
                if unreadable
                else score_speech(scorer, stretch.analysis.speech, baselines[own])
            )
            scores.append(replace(score, warning=" ".join(filter(None, [*notices, score.warning]))))
    frame = identity_columns(rows, timed=windows).join(score_table(scores, scorer.card.target))
    frame["notice"] = scorer.card.notice
    if out is not None:
        write_csv(frame, Path(out))
    return frame


def _pair_with_baselines(
    listed: Sequence[Recording], given: Sequence[Recording], first_s: float | None
) -> tuple[list[Recording], list[tuple[Recording, ...]]]:
    """The recordings to score, and each one's calm recordings."""
    marked = [recording for recording in listed if recording.is_baseline]
    # A folder to score often holds the baseline file too.
    reference = {_sound(each) for each in given}
    scored = [recording for recording in listed if not recording.is_baseline]
    if reference:
        scored = [each for each in scored if _sound(each) not in reference] or scored
    if not scored:
        raise VoxlensError("There is nothing to score but baselines. Add the recordings to score.")
    if sum([bool(marked), bool(given), first_s is not None]) > 1:
        raise VoxlensError(
            "The baseline is given in two ways. Use one of --baseline, --baseline-first, or a "
            "table's baseline column."
        )
    if first_s is not None:
        return _split_off(scored, first_s)
    if given:
        if len({each.speaker for each in [*scored, *given]} - {""}) > 1:
            raise VoxlensError(
                "--baseline is one person's voice, but there are several speakers. Mark each "
                "one's calm recordings with 1 in a table's baseline column."
            )
        return scored, [tuple(given)] * len(scored)
    by_person = defaultdict(list)
    for recording in marked:
        if not recording.speaker:
            raise VoxlensError(
                f"{recording.table}: There is a baseline column but no speaker column, so it is "
                "unknown whose baselines they are. Add it, or name it with --speaker-column."
            )
        by_person[_person(recording)].append(recording)
    calm = [by_person[_person(recording)] for recording in scored]
    return scored, [
        tuple(own[place] for place in baselines_for(recording, own))
        for recording, own in zip(scored, calm, strict=True)
    ]


def _split_off(
    recordings: Sequence[Recording], seconds: float
) -> tuple[list[Recording], list[tuple[Recording, ...]]]:
    if not 0 < seconds < float("inf"):
        raise VoxlensError("--baseline-first takes a number of seconds above 0, such as 15.")
    rests, firsts = [], []
    for recording in recordings:
        cut = min((recording.start or 0) + seconds, recording.end or float("inf"))
        rests.append(replace(recording, start=cut))
        firsts.append(replace(recording, end=cut))
    return rests, [(first,) for first in firsts]


def _sound(recording: Recording) -> Hashable:
    return recording.path.resolve(), recording.start, recording.end, recording.channel


def _notices(
    recording: Recording, calm: Sequence[Recording], analyses: dict[Recording, Analysis]
) -> list[str]:
    """What is wrong with its file, and with its baseline's."""
    return [
        analyses[recording].notice,
        *dict.fromkeys(
            f"Its baseline, {each.name}: {analyses[each].notice}"
            for each in calm
            if analyses[each].notice and each.path != recording.path
        ),
    ]


def _person(recording: Recording) -> Hashable:
    return recording.table, recording.speaker


def _baseline(calm: Sequence[Recording], analyses: dict[Recording, Analysis]) -> Baseline:
    baseline = baseline_of([analyses[recording].speech for recording in calm])
    broken = next((recording for recording in calm if analyses[recording].unreadable), None)
    if baseline.obstacle and broken:
        return Baseline(None, f"Its baseline, {broken.name}: {analyses[broken].unreadable}")
    return baseline
