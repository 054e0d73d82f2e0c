"""Keeping models and results in the study that they came from."""

import io
import tempfile
import zipfile
from contextlib import suppress
from pathlib import Path

from engine.errors import VoxlensError
from engine.files import PathLike, check_outputs, replacing
from engine.reports import wording
from engine.reports.results import Results
from engine.reports.writing import write_results
from engine.study.store.outputs import Output
from engine.study.store.study import (
    ReadOnlyStudyError,
    Study,
    StudyInUseError,
    is_study,
    open_study,
)


def keep_results(study: Study, results: Results) -> None:
    """Its report, tables and predictions, until someone in them withdraws."""
    archive = io.BytesIO()
    with (
        tempfile.TemporaryDirectory() as folder,
        zipfile.ZipFile(archive, "w", zipfile.ZIP_DEFLATED) as files,
    ):
        write_results(results, folder)
        for file in sorted(Path(folder).rglob("[!.]*.*")):
            files.write(file, file.relative_to(folder))
    key = wording.headline_metric(results.target)
    figures = results.assessment.metrics | results.assessment.benchmark
    summary = [
        f"{wording.metric_name(k)} {wording.number(figures[k].value)}"
        for k in (key, f"c_{key}")
        if k in figures
    ]
    summary += [results.assessment.verdict.outcome.replace("_", " "), *results.notices]
    named = {*results.predictions.get("speaker", ()), *results.exclusions["speaker"]}
    people = named | {each.participant for each in study.recordings.all()}
    study.outputs.add("result", results.target.name, "; ".join(summary), archive.getvalue(), people)


def keep_if_study(source: PathLike, results: Results) -> None:
    """A study that is read-only, or open in a window, can be evaluated all the same."""
    if is_study(Path(source)):
        with suppress(ReadOnlyStudyError, StudyInUseError), open_study(source) as study:
            keep_results(study, results)


def save_output(study: Study, output: Output, path: PathLike) -> None:
    """Write a kept model as a model file, or a kept result as a ZIP archive of its files."""
    content = study.outputs.content(output)
    if output.outdated or content is None:
        raise VoxlensError(
            f"Someone in the {output.kind} {output.name!r} has withdrawn. "
            f"{'Train' if output.kind == 'model' else 'Run'} it again without them."
        )
    if not content:
        raise VoxlensError(f"The study only notes {output.name}. Copy it from where it was saved.")
    check_outputs([Path(path)], [])
    with replacing(Path(path)) as draft:
        draft.write_bytes(content)
