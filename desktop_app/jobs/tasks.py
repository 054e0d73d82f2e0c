"""The engine calls that jobs make.

Each takes `progress` last, and imports the engine only when it runs: that takes seconds, which
neither start-up nor the GUI thread can spare. Nothing here may import Qt.
"""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from engine.progress import Progress

if TYPE_CHECKING:
    from engine.classifiers.model import Model
    from engine.reports.results import Results
    from engine.workflows.describe import TableSummary


class Segment(NamedTuple):
    start: float
    end: float
    score: float
    """NaN where there is none."""
    reason: str
    warning: str


def open_model(path: Path | None, progress: Progress) -> tuple[Model, bool]:
    """The model, and whether the weights that it needs are ready."""
    from engine.classifiers.model import load_model
    from engine.workflows.weights import weights_ready

    return load_model(path), weights_ready()


def get_weights(file: Path | None, progress: Progress) -> None:
    from engine.encoders.registry import DEFAULT_ENCODER
    from engine.workflows.weights import add_weights, fetch_weights

    if file:
        add_weights(DEFAULT_ENCODER, file, progress)
    else:
        fetch_weights(progress=progress)


def score_segments(
    path: Path, baseline: tuple[float, float] | None, model: Path | None, progress: Progress
) -> list[Segment]:
    from engine.classifiers.model import load_model
    from engine.workflows.segments import IS_BASELINE, find_segments

    found = find_segments(path, baseline=baseline, model=load_model(model), progress=progress)
    found["reason"] = found["reason"].replace(IS_BASELINE, "Baseline")
    return [Segment(*row) for row in found[list(Segment._fields)].itertuples(index=False)]


def summarise_table(path: Path, progress: Progress) -> tuple[Path, TableSummary, list[str]]:
    """The table, its columns, and the recipes that can be run on it."""
    from engine.classifiers.recipe import recipe_names
    from engine.workflows.describe import describe_table

    return path, describe_table(path), list(recipe_names())


def evaluate_table(path: Path, options: dict[str, Any], progress: Progress) -> Results:
    from engine.workflows.evaluate import evaluate

    return evaluate(path, **options, progress=progress)


def run_demo(progress: Progress) -> Results:
    from engine.workflows.demo import evaluate_demo

    return evaluate_demo(progress=progress)


def save_report(results: Results, path: Path, progress: Progress) -> Path:
    from engine.reports.writing import write_html

    write_html(results, path)
    return path


def save_results(results: Results, folder: Path, progress: Progress) -> Path:
    from engine.reports.writing import write_results

    write_results(results, folder)
    return folder
