"""Commands that give a row for each recording."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from engine.cli import options
from engine.cli.console import remark, showing_progress

if TYPE_CHECKING:
    import pandas as pd

_MOST_REMARKS = 10

Baseline = Annotated[
    list[Path] | None,
    Option(metavar="AUDIO", help="The speaker's calm voice, about 10 s in all. Repeatable."),
]
ModelFile = Annotated[
    Path | None,
    Option(metavar="FILE", help="Default: the starter, which learnt from acted emotion."),
]
Channel = Annotated[
    int | None,
    Option(min=1, metavar="N", help="Hear only this channel; 1 is the left. Default: all, mixed."),
]
CsvFile = Annotated[Path | None, Option(metavar="FILE.csv", help="Default: standard output.")]


def predict(
    inputs: options.Inputs,
    baseline: Baseline = None,
    baseline_first: Annotated[
        float | None,
        Option(metavar="SECONDS", help="Take the start of each recording as its calm baseline."),
    ] = None,
    model: ModelFile = None,
    windows: options.Windows = False,
    channel: Channel = None,
    file_column: options.FileColumn = "file",
    speaker_column: options.SpeakerColumn = "speaker",
    out: CsvFile = None,
    scheduler: options.Scheduler = None,
) -> None:
    """Score recordings from 0 to 1, or say why there is no score."""
    from engine.workflows.listening.cluster import on_cluster
    from engine.workflows.predict import predict

    with on_cluster(scheduler), showing_progress() as progress:
        frame = predict(
            inputs,
            baseline=baseline or (),
            baseline_first=baseline_first,
            model=model,
            windows=windows,
            channel=channel,
            file_column=file_column,
            speaker_column=speaker_column,
            out=out,
            progress=progress,
        )
    if out is None:
        _print(frame)
    _summarise(frame, "No score")
    remark(frame["notice"][0])


def replay(
    take: Annotated[Path, Argument(help="A take, or any other recording of one person.")],
    baseline: Baseline = None,
    model: ModelFile = None,
    channel: Channel = None,
    out: CsvFile = None,
) -> None:
    """The live trace of a saved take: score, pitch, loudness and rate each half second."""
    from engine.workflows.trace import replay

    with showing_progress() as progress:
        frame = replay(
            take, baseline=baseline or (), model=model, channel=channel, out=out, progress=progress
        )
    if out is None:
        _print(frame)
    if frame["score"].isna().all():
        remark(f"No score: {frame['reason'].mode()[0]}")
    remark(frame["notice"][0])


def embed(
    inputs: options.Inputs,
    out: Annotated[Path, Option(metavar="FILE.parquet", help="Where to write the embeddings.")],
    encoder: Annotated[
        str, Option(metavar="NAME", help="See `voxlens models list`.")
    ] = "whisper-tiny",
    windows: options.Windows = False,
    channel: Channel = None,
    file_column: options.FileColumn = "file",
    speaker_column: options.SpeakerColumn = "speaker",
    scheduler: options.Scheduler = None,
) -> None:
    """Save each recording's embedding, for use in other tools."""
    from engine.workflows.embed import embed
    from engine.workflows.listening.cluster import on_cluster

    with on_cluster(scheduler), showing_progress() as progress:
        frame = embed(
            inputs,
            encoder=encoder,
            windows=windows,
            channel=channel,
            file_column=file_column,
            speaker_column=speaker_column,
            out=out,
            progress=progress,
        )
    _summarise(frame, "No embedding")
    remark(f"Wrote {len(frame):,} rows to {out}")


def _print(frame: "pd.DataFrame") -> None:
    from engine.reports.spreadsheet import csv_bytes

    sys.stdout.buffer.write(csv_bytes(frame))
    sys.stdout.flush()


def _summarise(frame: "pd.DataFrame", lacking: str) -> None:
    """A line for each different reason and warning, naming its first file."""
    for column, lead in ("reason", lacking), ("warning", "Warning"):
        files = frame["file"].replace("", "a row").groupby(frame[column], sort=False).agg(list)
        for text, (first, *others) in files.drop("", errors="ignore").head(_MOST_REMARKS).items():
            remark(f"{lead} for {first}{f' and {len(others):,} more' if others else ''}: {text}")
