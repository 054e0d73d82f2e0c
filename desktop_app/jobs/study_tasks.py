"""The engine calls that jobs make on a study, under the same rules as `tasks`."""

from __future__ import annotations

import pickle
import shutil
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from desktop_app.jobs import tasks
from desktop_app.jobs.worker import Task
from engine.progress import Progress, ignore_progress

if TYPE_CHECKING:
    from engine.reports.results import Results
    from engine.study.importing.preview import ImportPreview
    from engine.study.store.conflicts import Conflict
    from engine.study.store.outputs import Output
    from engine.study.store.people import Column
    from engine.study.store.study import Study
    from engine.workflows.describe import TableSummary
    from engine.workflows.study.importing import ImportReport
    from engine.workflows.study.merge import MergeReport
    from engine.workflows.study.withdrawal import Withdrawal


class Survey(NamedTuple):
    """Ids of recordings. Finding them takes a look at every file, so they follow the table."""

    missing: frozenset[int] = frozenset()
    unmarked: frozenset[int] = frozenset()
    """Several people speak in them, and nobody has said which is the participant."""


def on_study(study: Study, work: Callable[..., object], *arguments: object) -> Task:
    """`work(study, *arguments, progress)` on a connection of its own, closed when it ends."""
    return partial(_reopen_for, pickle.dumps(study), work, arguments)


def _reopen_for(
    sent: bytes, work: Callable[..., object], arguments: tuple[object, ...], progress: Progress
) -> object:
    with pickle.loads(sent) as study:
        return work(study, *arguments, progress)


def create(path: Path, progress: Progress) -> Study:
    from engine.study.store.study import create_study

    return create_study(path)


def open_if_study(path: Path, progress: Progress) -> Study | None:
    from engine.study.store.study import is_study, open_study

    return open_study(path) if is_study(path) else None


def open_as(path: Path, progress: Progress, write: bool = True, take_over: bool = False) -> Study:
    from engine.study.store.study import open_study

    return open_study(path, write=write, take_over=take_over)


def survey(study: Study, progress: Progress) -> Survey:
    from engine.workflows.study.relinking import missing_audio

    return Survey(frozenset(each.id for each in missing_audio(study)), _unmarked(study))


def _unmarked(study: Study) -> frozenset[int]:
    from engine.annotations.tiers import TURNS
    from engine.study.study_tables import read_table_or_study

    if not (study.tiers.find(TURNS) and (recordings := study.recordings.all())):
        return frozenset()
    listings = read_table_or_study(study.folder, ()).listings.values()
    blocked = {listing.path for listing in listings if listing.obstacle}
    return frozenset(each.id for each in recordings if study.recordings.path(each) in blocked)


def bring_in(study: Study, preview: ImportPreview, progress: Progress) -> ImportReport:
    from engine.workflows.study.importing import run_import

    return run_import(study, preview, progress)


def check_quality(study: Study, progress: Progress) -> None:
    from engine.workflows.study.importing import measure_quality

    measure_quality(study, progress)


def tidy(study: Study, progress: Progress) -> None:
    study.finish_interrupted_work()


def remove(study: Study, recordings: Sequence[int], progress: Progress) -> None:
    study.recordings.remove(recordings)


def remove_column(study: Study, column: Column, progress: Progress) -> None:
    study.people.remove_column(column)
    study.finish_interrupted_work()


def find_audio(study: Study, folder: Path, progress: Progress) -> int:
    from engine.workflows.study.relinking import find_missing_audio

    return find_missing_audio(study, folder, progress)


def merge(study: Study, other: Path, progress: Progress) -> MergeReport:
    from engine.workflows.study.merge import merge_study

    return merge_study(study, other, progress)


def settle(
    study: Study,
    conflicts: Sequence[Conflict],
    take_theirs: bool,
    progress: Progress = ignore_progress,
) -> None:
    with study.database.writing():
        for done, conflict in enumerate(conflicts):
            progress("Settling conflicts", done, len(conflicts))
            study.conflicts.resolve(conflict, take_theirs=take_theirs)


def export(
    study: Study, out: Path, annotations: str | None, audio: bool, progress: Progress
) -> list[str]:
    from engine.workflows.study.export import export_study

    return export_study(study, out, annotations=annotations, audio=audio, progress=progress)


def discard_export(out: Path, progress: Progress = ignore_progress) -> None:
    """A killed export leaves its draft, with people's voices in it."""
    from engine.workflows.study.export import DRAFT_PREFIX

    for scratch in out.parent.glob(f"{DRAFT_PREFIX}*"):
        if (scratch / out.name).is_dir():
            shutil.rmtree(scratch, ignore_errors=True)


def save_kept(study: Study, output: Output, path: Path, progress: Progress) -> None:
    from engine.workflows.study_outputs import save_output

    save_output(study, output, path)


def foresee_withdrawal(study: Study, participant: str, progress: Progress) -> Withdrawal:
    from engine.workflows.study.withdrawal import preview_withdrawal

    return preview_withdrawal(study, participant)


def erase(study: Study, participant: str, progress: Progress) -> Withdrawal:
    from engine.workflows.study.withdrawal import withdraw

    return withdraw(study, participant)


def summarise(study: Study, progress: Progress) -> tuple[tuple[Path, TableSummary, list[str]], int]:
    """As for a table, and how many recordings still need the participant's voice marked."""
    return tasks.summarise_table(study.folder, progress), len(_unmarked(study))


def keep(study: Study, results: Results, progress: Progress) -> None:
    from engine.workflows.study_outputs import keep_results

    keep_results(study, results)
