"""A take's live trace as a table."""

from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path

import pandas as pd

from engine.audio.decoding import audio_notice, probe_audio
from engine.audio.samples import SPEECH_RATE
from engine.audio.take_log import read_log
from engine.classifiers.model import Model, load_model, model_files
from engine.errors import VoxlensError
from engine.files import PathLike, check_csv_output
from engine.live import replay as replaying
from engine.live.reading import Reading, window_length
from engine.progress import Progress, ignore_progress
from engine.reports.spreadsheet import write_csv
from engine.study.recordings import Inputs, as_paths

SCORE_COLUMNS = ["score", "low", "high"]
DELIVERY_COLUMNS = ["pitch_hz", "loudness_db", "rate"]
USUAL_COLUMNS = [f"baseline_{name}" for name in DELIVERY_COLUMNS]
_NUMBERS = ["start", "end", *SCORE_COLUMNS, *DELIVERY_COLUMNS, *USUAL_COLUMNS]


def replay(
    take: PathLike,
    *,
    baseline: Inputs = (),
    model: PathLike | Model | None = None,
    channel: int | None = None,
    out: PathLike | None = None,
    progress: Progress = ignore_progress,
) -> pd.DataFrame:
    """A row each half second, from past audio alone, as the Live page showed it.

    The baselines recorded in a take are in its log. Other recordings need `baseline` files.
    """
    scorer, path, calm = load_model(model), Path(take), as_paths(baseline)
    if out is not None:
        check_csv_output(Path(out), [path, *calm, *model_files(model)])
    channels = [channel if channel and probe_audio(file)[2] > 1 else None for file in calm]
    given = replaying.hear_baseline(scorer, [(file, None, None) for file in calm], channels)
    if calm and given.obstacle:
        raise VoxlensError(f"{calm[0]}: {given.obstacle}")
    log = read_log(path)
    readings = replaying.replay(
        scorer, path, given, log.baselines if log else (), progress, channel
    )
    if not readings:
        raise VoxlensError(f"{path}: It is shorter than half a second, so it has no trace.")
    table = trace_table(readings, scorer).assign(notice=scorer.card.notice)
    notices = [f"{file.name}: {said}" for file in (path, *calm) if (said := audio_notice(file))]
    table["warning"] = [" ".join(filter(None, [*notices, own])) for own in table["warning"]]
    if out is not None:
        write_csv(table, Path(out))
    return table


def trace_table(readings: Sequence[Reading], model: Model) -> pd.DataFrame:
    window_s = window_length(model) / SPEECH_RATE
    rows = [
        {"start": max(0.0, each.time - window_s), "end": each.time}
        | {name: getattr(each, name) for name in [*SCORE_COLUMNS, "reason", "warning"]}
        | asdict(each.delivery)
        | {f"baseline_{name}": value for name, value in asdict(each.usual).items()}
        for each in readings
    ]
    table = pd.DataFrame(rows, columns=[*_NUMBERS, "reason", "warning"])
    return table.astype(dict.fromkeys(_NUMBERS, float))
