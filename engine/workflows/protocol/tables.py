"""A study as tidy tables by window and by step, to set beside heart rate or cortisol."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from math import ceil
from pathlib import Path

import pandas as pd

from engine.audio.samples import SPEECH_RATE
from engine.classifiers.model import Model, load_model
from engine.errors import VoxlensError
from engine.files import PathLike, check_outputs
from engine.live.reading import HOP
from engine.live.scoring import OTHER_VOICE
from engine.phrases import counted
from engine.progress import Progress, ignore_progress
from engine.reports.spreadsheet import write_csvs
from engine.study.store.study import Study
from engine.text import read_bytes
from engine.workflows.protocol.records import Record, Row, records_of, utc
from engine.workflows.protocol.traces import Trace, markers_of, traces_of
from engine.workflows.trace import DELIVERY_COLUMNS, SCORE_COLUMNS, USUAL_COLUMNS, trace_table

_WHOSE = ["participant", "visit", "step", "task", "condition", "position", "attempt", "counts"]
_WHOSE += ["usable", "file"]
_MEASURES = [*SCORE_COLUMNS, "reason", "warning", *DELIVERY_COLUMNS, *USUAL_COLUMNS, "markers"]
_COLUMNS = {
    "windows": [*_WHOSE, "start", "end", "start_utc", "end_utc", *_MEASURES, "lost_s"],
    "steps": [*_WHOSE, "start_utc", "end_utc", "seconds", *_MEASURES, "windows", "scored_windows"],
    "markers": [*_WHOSE, "time", "time_utc", "text"],
}
_COLUMNS["steps"] += ["lost_s", "problems", "cautions", "protocol", "device"]
_WHOLE_NUMBERS = ["position", "attempt", "counts", "usable"]
Markers = Sequence[tuple[float, str]]


@dataclass(frozen=True)
class TidyTables:
    windows: pd.DataFrame
    """A row each half second: the live trace."""
    steps: pd.DataFrame
    """A row for each attempt at a step, and for each recording made outside a protocol."""
    markers: pd.DataFrame
    notes: tuple[str, ...]


def tidy_tables(
    study: Study,
    out: PathLike | None = None,
    model: PathLike | Model | None = None,
    progress: Progress = ignore_progress,
) -> TidyTables:
    """The folder `out` gets windows.csv, steps.csv and markers.csv."""
    scorer, records = load_model(model), records_of(study)
    files = {name: Path(out, f"{name}.csv") for name in _COLUMNS} if out is not None else {}
    check_outputs(list(files.values()), [] if isinstance(model, Model | None) else [Path(model)])
    _check_replaceable(list(files.values()))
    if not records and not study.recordings.all():
        raise VoxlensError(f"{study.folder}: The study has no recordings yet. Run a protocol.")
    takes = {each.attempt.recording: each for each in records if each.attempt.recording}
    marked = markers_of(study)
    windows, steps, markers = [], [], list[Row]()
    for trace in traces_of(study, scorer, progress):
        recording, record = trace.recording, takes.get(trace.recording.id)
        whose: Row = {"participant": recording.participant, "visit": recording.visit}
        whose |= {"file": recording.name} | (_identity(record) if record else {})
        own = _windows(trace, record, marked[recording.id], scorer)
        windows.append(own.assign(**whose))
        particulars = record.particulars() if record else {"seconds": recording.duration}
        steps.append(whose | particulars | _over(own, trace) | _listed(marked[recording.id]))
        markers += _marker_rows(whose, record, marked[recording.id])
    for record in (each for each in records if not each.attempt.recording):
        steps.append(
            _identity(record) | record.particulars() | _listed(record.attempt.facts.markers)
        )
        markers += _marker_rows(record.identity(), record, record.attempt.facts.markers)
    ratings = sorted({name for each in records for name in each.rating_columns()})
    about = {"model": scorer.name, "notice": scorer.card.notice}
    tables = TidyTables(
        _tidy(pd.concat(windows or [pd.DataFrame()]), "windows", ratings).assign(**about),
        _in_order(_tidy(pd.DataFrame(steps), "steps", ratings), "start_utc").assign(**about),
        _in_order(_tidy(pd.DataFrame(markers), "markers", []), "time_utc"),
        tuple(_notes(study)),
    )
    write_csvs({file: getattr(tables, name) for name, file in files.items()})
    return tables


def _check_replaceable(files: list[Path]) -> None:
    """A lab may well have a steps.csv or a markers.csv of its own."""
    for file in files:
        if file.exists() and not read_bytes(file).startswith(",".join(_WHOSE).encode()):
            raise VoxlensError(f"{file}: Voxlens did not write this file. Choose another folder.")


def _identity(record: Record) -> Row:
    return record.identity() | record.rating_columns()


def _windows(trace: Trace, record: Record | None, markers: Markers, model: Model) -> pd.DataFrame:
    table = trace_table(trace.readings, model)
    if record:
        facts, spans = record.attempt.facts, table[["start", "end"]].to_numpy().tolist()
        table["start_utc"] = [utc(facts.started, start) for start, _ in spans]
        table["end_utc"] = [utc(facts.started, end) for _, end in spans]
        table["lost_s"] = [
            sum(max(0.0, min(end, last) - max(start, first)) for first, last in facts.gaps)
            for start, end in spans
        ]
    # Windows overlap, so a marker goes to the first that holds it, and appears once.
    texts: list[list[str]] = [[] for _ in trace.readings]
    for time, text in markers if texts else ():
        texts[min(len(texts), max(1, ceil(time * SPEECH_RATE / HOP))) - 1].append(text)
    return table.assign(markers=["; ".join(filter(None, own)) for own in texts])


def _over(windows: pd.DataFrame, trace: Trace) -> Row:
    """Means of the scores, and medians of the voice's measures, which have outliers.

    Windows in another voice take no part, since they would be scored as the participant's strain.
    """
    own = windows.loc[[OTHER_VOICE not in warning for warning in windows["warning"]]]
    scored = int(own["score"].count())
    reason = trace.obstacle or _commonest(windows["reason"]) or "It is shorter than one window."
    return {
        **own[SCORE_COLUMNS].mean(),
        **{name: own[name].dropna().median() for name in DELIVERY_COLUMNS + USUAL_COLUMNS},
        "reason": "" if scored else OTHER_VOICE if len(own) < len(windows) else reason,
        "warning": _commonest(windows["warning"]),
        "windows": len(windows),
        "scored_windows": scored,
    }


def _commonest(texts: pd.Series) -> str:
    return next((text for text, _ in Counter(filter(None, texts)).most_common(1)), "")


def _listed(markers: Markers) -> Row:
    return {"markers": "; ".join(text for _, text in markers)}


def _marker_rows(whose: Row, record: Record | None, markers: Markers) -> Iterator[Row]:
    for time, text in markers:
        moment = utc(record.attempt.facts.started, time) if record else ""
        yield whose | {"time": time, "time_utc": moment, "text": text}


def _tidy(frame: pd.DataFrame, name: str, ratings: list[str]) -> pd.DataFrame:
    frame = frame.reindex(columns=_COLUMNS[name] + ratings).reset_index(drop=True)
    counts = [each for each in ("windows", "scored_windows") if each in frame]
    return frame.astype(dict.fromkeys(_WHOLE_NUMBERS + counts + ratings, "Int64"))


def _in_order(frame: pd.DataFrame, time: str) -> pd.DataFrame:
    return frame.sort_values(["participant", time], kind="stable", ignore_index=True)


def _notes(study: Study) -> Iterator[str]:
    if waiting := study.unfiled.all():
        yield f"Left out: {counted(len(waiting), 'take')} still being recorded or filed."
