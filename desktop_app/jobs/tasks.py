"""The engine calls that jobs make.

Each takes `progress` last, and imports the engine only when it runs: that takes seconds, which
neither start-up nor the GUI thread can spare. Nothing here may import Qt.
"""

from __future__ import annotations

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from engine.errors import VoxlensError
from engine.progress import Progress

if TYPE_CHECKING:
    from engine.audio.samples import Audio
    from engine.classifiers.model import Model
    from engine.confounds.embedding_map import EmbeddingMap
    from engine.reports.results import PlanResults, Results
    from engine.study.store.study import Study
    from engine.workflows.describe import TableSummary
    from engine.workflows.recipe_list import RecipeSummary

MAP_OPTIONS = {"target", "confounds", "where", "positive", "file_column", "speaker_column"}


class Request(NamedTuple):
    table: Path
    options: dict[str, Any]
    """Keyword arguments of `compare` (with recipes), `evaluate`, or with no audio `audit`."""
    has_audio: bool

    @property
    def sources(self) -> list[Path]:
        """The table, and the files of its model or recipes."""
        given = [self.table, self.options.get("model"), *self.options.get("recipes", ())]
        return [each for each in given if isinstance(each, Path)]


class Segment(NamedTuple):
    start: float
    end: float
    score: float
    """NaN where there is none."""
    reason: str
    warning: str


def describe_recipes(
    sources: list[str | Path], progress: Progress
) -> dict[str | Path, list[RecipeSummary] | str]:
    """The recipes that each name or file stands for, or what is wrong with it."""
    from engine.workflows.recipe_list import list_recipes

    found: dict[str | Path, list[RecipeSummary] | str] = {}
    for source in sources:
        try:
            found[source] = list_recipes(source)
        except VoxlensError as error:
            found[source] = str(error)
    return found


def encoder_to_add(options: dict[str, Any], progress: Progress) -> str | None:
    """The encoder that a request lacks, if it is the only one and a file would supply it."""
    from engine.classifiers.model import load_model
    from engine.classifiers.recipe import expand_recipes
    from engine.workflows.listening.readiness import needs_of

    model = options.get("model")
    given = load_model(model).card.recipe if model else options.get("recipes", "default")
    needs = {
        name.partition("@")[0]: need
        for recipe in expand_recipes(given)
        for name, need in needs_of(recipe).items()
    }
    takes_a_file = [name for name, need in needs.items() if need.kind != "extra"]
    return takes_a_file[0] if len(needs) == len(takes_a_file) == 1 else None


def score_segments(
    path: Path,
    baseline: tuple[float, float] | None,
    model: Model,
    entry: tuple[Study, int] | None,
    progress: Progress,
    channel: int | None = None,
) -> list[Segment]:
    """`entry` is the study that the recording is in, and its id there."""
    from engine.study.study_tables import listing_of
    from engine.workflows.segments import IS_BASELINE, find_segments

    listing = None
    if entry:
        with entry[0] as study:
            listing = listing_of(study, study.recordings.get(entry[1]))
    found = find_segments(path, baseline, model, listing, progress, channel)
    found["reason"] = found["reason"].replace(IS_BASELINE, "Baseline")
    return [Segment(*row) for row in found[list(Segment._fields)].itertuples(index=False)]


def summarise_table(path: Path, progress: Progress) -> tuple[Path, TableSummary, list[str]]:
    """The table, its columns, and the recipes that can be run on it."""
    from engine.classifiers.recipe import recipe_names
    from engine.workflows.describe import describe_table

    return path, describe_table(path), list(recipe_names())


def run_request(request: Request, progress: Progress) -> tuple[Request, Results]:
    if "recipes" in request.options:
        from engine.workflows.evaluating.compare import compare

        return request, compare(request.table, **request.options, progress=progress)
    if request.has_audio:
        from engine.workflows.evaluating.evaluate import evaluate

        return request, evaluate(request.table, **request.options, progress=progress)
    from engine.workflows.evaluating.audit import audit

    return request, audit(request.table, **request.options, progress=progress)


def run_demo(progress: Progress) -> tuple[Request, Results]:
    from engine.workflows.demo import DEMO_TABLE, evaluate_demo

    results = evaluate_demo(progress=progress)
    options = {
        "target": results.target.name,
        "positive": results.target.classes[1],
        "confounds": results.provenance.settings["confounds"].split("; "),
    }
    return Request(DEMO_TABLE, options, has_audio=True), results


def draw_map(request: Request, within: dict[str, str], progress: Progress) -> EmbeddingMap:
    from engine.classifiers.recipe import expand_recipes
    from engine.workflows.evaluating.embedding_map import map_embeddings

    def explained(stage: str, done: int, total: int) -> None:
        if stage == "Drawing the map" and compiling and not done:
            progress("Preparing UMAP, which takes about half a minute the first time", 0, 0)
        else:
            progress(stage, done, total)

    compiling = "umap" not in sys.modules
    options = {name: request.options[name] for name in MAP_OPTIONS & set(request.options)}
    recipes = expand_recipes(request.options.get("recipes", "default"))
    options["recipe"] = next(r for r in recipes if request.options.get("only") in (None, r.name))
    return map_embeddings(request.table, **options, within=within, progress=explained)


def read_clip(
    path: str, start: float | None, end: float | None, channel: int | None, progress: Progress
) -> Audio:
    from engine.audio.decoding import read_audio

    return read_audio(path, start, end, channel=channel)


def save_report(
    results: Results | PlanResults, sources: list[Path], path: Path, progress: Progress
) -> Path:
    from engine.files import check_outputs
    from engine.reports.writing import write_html, write_pdf

    check_outputs([path], sources)
    (write_pdf if path.suffix.lower() == ".pdf" else write_html)(results, path)
    return path


def save_results(
    results: Results | PlanResults, sources: list[Path], folder: Path, progress: Progress
) -> Path:
    from engine.files import check_outputs
    from engine.reports.writing import result_paths, write_results

    check_outputs(result_paths(folder), sources)
    write_results(results, folder, figures=True)
    return folder


def methods_text(results: Results | PlanResults, progress: Progress) -> str:
    from engine.reports.document import Paragraph
    from engine.reports.outline import compose

    section = next(each for each in compose(results).sections if each.title == "Methods")
    return "\n\n".join(block.text for block in section.blocks if isinstance(block, Paragraph))
