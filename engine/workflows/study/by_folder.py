"""Studies by their folder, for scripts: each call opens the study, works, and closes it."""

from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from engine.errors import VoxlensError
from engine.files import PathLike
from engine.progress import Progress, ignore_progress
from engine.study.importing.columns import Meaning
from engine.study.importing.preview import ImportPreview, ImportRequest, preview_import
from engine.study.recordings import Inputs, as_paths
from engine.study.store.study import (
    ReadOnlyStudyError,
    StudyInUseError,
    is_study,
    open_or_create_study,
    open_study,
)
from engine.workflows.protocol.filing import recover_takes
from engine.workflows.study import export, merge, withdrawal
from engine.workflows.study.importing import ImportReport, measure_quality, run_import
from engine.workflows.study.relinking import find_missing_audio, missing_audio

if TYPE_CHECKING:
    from engine.classifiers.model import Model
    from engine.workflows.annotation.interviewer import InterviewerReport
    from engine.workflows.protocol.tables import TidyTables


def preview_study_import(
    study: PathLike,
    sources: Inputs,
    *,
    pattern: str | None = None,
    link: bool = False,
    file_column: str | None = None,
    speaker_column: str | None = None,
    visit_column: str | None = None,
) -> ImportPreview:
    """How audio files, folders and a spreadsheet would be understood. It changes nothing."""
    named = {
        Meaning.FILE: file_column,
        Meaning.SPEAKER: speaker_column,
        Meaning.VISIT: visit_column,
    }
    meanings = {column: meaning for meaning, column in named.items() if column}
    request = ImportRequest(tuple(as_paths(sources)), pattern, meanings, link)
    if not is_study(Path(study)):
        return preview_import(request)
    with open_study(study, write=False) as opened:
        return preview_import(request, opened.recordings.all())


def import_study(
    study: PathLike, sources: Inputs | ImportPreview, *, progress: Progress = ignore_progress
) -> ImportReport:
    """Import what a preview shows, or sources as they are guessed. A new study is created."""
    preview = (
        sources if isinstance(sources, ImportPreview) else preview_study_import(study, sources)
    )
    if all(entry.problem for entry in preview.entries):
        first = preview.entries[0]
        raise VoxlensError(
            f"Nothing can be imported. {first.name or f'Row {first.row}'}: {first.problem}"
        )
    with open_or_create_study(study) as opened:
        report = run_import(opened, preview, progress)
        report.notes += recover_takes(opened, progress).notes
        measure_quality(opened, progress)
    if (
        report.left_out
        and not (report.added or report.known)
        and all(e.name for e in preview.entries)
    ):
        raise VoxlensError("Nothing was imported. {}: {}".format(*report.left_out[0]))
    return report


def remove_interviewer(
    study: PathLike, *, progress: Progress = ignore_progress
) -> "InterviewerReport":
    """Mark the participants' turns, so that analyses hear nobody else. No audio is changed."""
    from engine.workflows.annotation import interviewer

    with open_study(study) as opened:
        return interviewer.remove_interviewer(opened, progress=progress)


def export_study(
    study: PathLike,
    out: PathLike,
    *,
    annotations: str | None = None,
    audio: bool = False,
    progress: Progress = ignore_progress,
) -> list[str]:
    """Write tables, and on request annotation files and audio. Gives notes on what was lost."""
    recovered = recover_study(study, progress=progress)
    with open_study(study, write=False) as opened:
        return recovered + export.export_study(
            opened, out, annotations=annotations, audio=audio, progress=progress
        )


def study_tables(
    study: PathLike,
    out: PathLike | None = None,
    *,
    model: "PathLike | Model | None" = None,
    progress: Progress = ignore_progress,
) -> "TidyTables":
    """Scores, pitch, loudness, rate, markers and ratings by window and by step, with UTC times.

    The folder `out` gets them as CSV. The default model is the starter.
    """
    from engine.workflows.protocol.tables import tidy_tables

    recovered = recover_study(study, progress=progress)
    with open_study(study, write=False) as opened:
        tables = tidy_tables(opened, out, model, progress)
    return replace(tables, notes=(*recovered, *tables.notes))


def recover_study(study: PathLike, *, progress: Progress = ignore_progress) -> list[str]:
    """File the takes that a crash left, unless a window has the study open. Gives a note each."""
    with open_study(study, write=False) as opened:
        if not opened.unfiled.all():
            return []
    with suppress(StudyInUseError, ReadOnlyStudyError), open_study(study) as opened:
        return recover_takes(opened, progress).notes
    return []


def merge_study(
    study: PathLike, other: PathLike, *, progress: Progress = ignore_progress
) -> merge.MergeReport:
    """Take `other` into `study`. Where they disagree, `study` stands, and notes a conflict."""
    with open_study(study) as opened:
        return merge.merge_study(opened, other, progress)


def withdraw(study: PathLike, participant: str) -> withdrawal.Withdrawal:
    """Erase a participant for good, and say which files outside the study were theirs."""
    with open_study(study) as opened:
        return withdrawal.withdraw(opened, participant)


def relink_study(
    study: PathLike, folder: PathLike, *, progress: Progress = ignore_progress
) -> list[str]:
    """Look for missing audio below `folder`. Gives the names of the recordings still missing."""
    with open_study(study) as opened:
        find_missing_audio(opened, folder, progress)
        return [recording.name for recording in missing_audio(opened)]
