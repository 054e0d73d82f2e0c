"""The engine calls that jobs make on a study, under the same rules as `tasks`."""

from __future__ import annotations

import pickle
import shutil
from collections.abc import Callable, Collection, Mapping, Sequence
from functools import partial
from pathlib import Path
from types import MappingProxyType
from typing import TYPE_CHECKING, NamedTuple

from desktop_app.jobs import tasks
from desktop_app.jobs.worker import Task
from engine.progress import Progress, ignore_progress

if TYPE_CHECKING:
    from engine.audio.samples import Audio
    from engine.reports.results import Results
    from engine.study.importing.preview import ImportPreview
    from engine.study.store.conflicts import Conflict
    from engine.study.store.outputs import Output
    from engine.study.store.people import Column
    from engine.study.store.study import Study
    from engine.study.voice_checks import Sketch
    from engine.workflows.describe import TableSummary
    from engine.workflows.study.importing import ImportReport
    from engine.workflows.study.merge import MergeReport
    from engine.workflows.study.withdrawal import Withdrawal


class Survey(NamedTuple):
    """By recordings' ids. This takes a look at every file and turn, so it follows the table."""

    missing: frozenset[int] = frozenset()
    voices: Mapping[int, Sketch] = MappingProxyType({})

    @property
    def unmarked(self) -> set[int]:
        """Several people speak in them, and nobody has said which is the participant."""
        return {number for number, sketch in self.voices.items() if sketch.undecided}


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
    from engine.study.voice_checks import sketches
    from engine.workflows.study.relinking import missing_audio

    return Survey(frozenset(each.id for each in missing_audio(study)), sketches(study))


def remove_interviewer(
    study: Study, recordings: Collection[int] | None, progress: Progress
) -> tuple[str, list[tuple[str, str]]]:
    """In plain values, since the window would load scikit-learn to unpickle the report."""
    from engine.workflows.annotation.interviewer import remove_interviewer

    report = remove_interviewer(study, recordings, progress)
    return report.summary, report.failed


def hear_turns(study: Study, recording: int, kept: bool, progress: Progress) -> Audio | None:
    from engine.workflows.annotation.turn_samples import sample_of_turns

    return sample_of_turns(study, recording, kept)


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


def summarise(
    study: Study, progress: Progress
) -> tuple[tuple[Path, TableSummary, list[str]], Survey]:
    from engine.study.voice_checks import sketches

    return tasks.summarise_table(study.folder, progress), Survey(voices=sketches(study))


def keep(study: Study, results: Results, progress: Progress) -> None:
    from engine.workflows.study_outputs import keep_results

    keep_results(study, results)
