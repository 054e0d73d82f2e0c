"""Commands for studies."""

import sys
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer
from typer import Argument, Option

from engine.cli.console import remark, say, showing_progress

if TYPE_CHECKING:
    from engine.study.importing.preview import ImportPreview

app = typer.Typer(
    help="Import into, export, merge and withdraw from studies.", no_args_is_help=True
)
StudyFolder = Annotated[Path, Argument(metavar="STUDY", help="The study's folder.", readable=False)]
ColumnName = Annotated[str | None, Option(metavar="COL", help="Where its name is not a usual one.")]
_MOST_LISTED = 20


@app.command("import")
def import_(
    folder: StudyFolder,
    sources: Annotated[
        list[Path],
        Argument(metavar="SOURCE...", help="Audio files, folders, a spreadsheet.", readable=False),
    ],
    pattern: Annotated[
        str | None,
        Option(metavar="TEXT", help="How file names say who speaks: {speaker}_{visit}_*"),
    ] = None,
    link: Annotated[
        bool, Option("--link", help="Leave the audio where it is; do not copy it.")
    ] = False,
    preview: Annotated[
        bool, Option("--preview", help="Only show how it would be understood.")
    ] = False,
    file_column: ColumnName = None,
    speaker_column: ColumnName = None,
    visit_column: ColumnName = None,
) -> None:
    """Add recordings and a spreadsheet to a study, which is created if it is new."""
    from engine.workflows.study.by_folder import import_study, preview_study_import

    columns = {
        "file_column": file_column,
        "speaker_column": speaker_column,
        "visit_column": visit_column,
    }
    understood = preview_study_import(folder, sources, pattern=pattern, link=link, **columns)
    _show(understood)
    if preview:
        _list(
            f"Left out: {e.name or f'row {e.row}'}: {e.problem}"
            for e in understood.entries
            if e.problem
        )
        _list(understood.remarks)
        return
    with showing_progress() as progress:
        report = import_study(folder, understood, progress=progress)
    say(f"Added {report.added:,} recordings; the study had {report.known:,} of them already.")
    _list(f"Left out: {name}: {reason}" for name, reason in report.left_out)
    _list(report.notes)
    _mention_conflicts(report.conflicts)


@app.command()
def remove_interviewer(folder: StudyFolder) -> None:
    """Mark the participants' turns, so that analyses hear nobody else. No audio is changed."""
    from engine.workflows.study.by_folder import remove_interviewer

    with showing_progress() as progress:
        report = remove_interviewer(folder, progress=progress)
    say(report.summary)
    _list(f"To confirm on the Cohort page: {name}" for name in report.undecided)
    _list(f"{name}: {reason}" for name, reason in report.failed)


@app.command()
def export(
    folder: StudyFolder,
    out: Annotated[Path, Option(metavar="DIR", help="A new folder.")],
    annotations: Annotated[
        str | None,
        Option(
            "--format",
            metavar="NAME",
            help="Also a file a recording: TextGrid, eaf, txt, rttm, csv.",
        ),
    ] = None,
    audio: Annotated[bool, Option("--audio", help="Also a copy of each recording.")] = False,
) -> None:
    """Write a study's participants, recordings and segments as tables."""
    from engine.workflows.study.by_folder import export_study

    with showing_progress() as progress:
        notes = export_study(folder, out, annotations=annotations, audio=audio, progress=progress)
    _list(notes)
    say(f"Wrote {out}")


@app.command()
def tables(
    folder: StudyFolder,
    out: Annotated[Path, Option(metavar="DIR", help="For windows.csv, steps.csv and markers.csv.")],
    model: Annotated[
        Path | None, Option(metavar="FILE", help="The default is the starter.", readable=False)
    ] = None,
) -> None:
    """Write scores, pitch, loudness, rate, markers and ratings by window and by step."""
    from engine.workflows.study.by_folder import study_tables

    with showing_progress() as progress:
        written = study_tables(folder, out, model=model, progress=progress)
    _list([*written.notes, *written.steps["notice"].unique()])
    say(f"Wrote {len(written.windows):,} windows of {len(written.steps):,} steps to {out}")


@app.command()
def merge(
    folder: StudyFolder,
    others: Annotated[list[Path], Argument(metavar="OTHER...", help="Only read.", readable=False)],
) -> None:
    """Take other stations' or raters' studies into this one."""
    from engine.workflows.study.by_folder import merge_study

    for other in others:
        with showing_progress() as progress:
            report = merge_study(folder, other, progress=progress)
        say(f"{other}: added {report.participants:,} people, {report.recordings:,} recordings.")
        _list(report.notes)
        if report.conflicts:
            conflicts(folder)


@app.command()
def conflicts(
    folder: StudyFolder,
    keep: Annotated[
        Literal["ours", "theirs"] | None, Option(help="Settle them all one way.")
    ] = None,
) -> None:
    """List what imports and merges disagreed on. The study's own value stands meanwhile."""
    from engine.study.store.study import open_study

    with open_study(folder, write=keep is not None) as study:
        found = study.conflicts.all()
        for conflict in found:
            ours, theirs = conflict.in_words()
            say(f"Conflict: {conflict.place}: {ours} here, {theirs} in {conflict.source}")
            if keep:
                study.conflicts.resolve(conflict, take_theirs=keep == "theirs")
    say(f"{len(found):,} conflicts{f', settled as {keep}' if keep else ''}.")


@app.command()
def withdraw(
    folder: StudyFolder,
    participant: Annotated[str, Argument(metavar="PARTICIPANT")],
    yes: Annotated[bool, Option("--yes", help="Do not ask first.")] = False,
) -> None:
    """Erase a participant's recordings, annotations, embeddings and predictions, for good."""
    from engine.workflows.study.by_folder import withdraw

    if not yes and sys.stdin.isatty():
        typer.confirm(f"Erase {participant} from {folder}? It cannot be undone", abort=True)
    done = withdraw(folder, participant)
    say(f"Withdrew {participant}, with {done.recordings:,} recordings.")
    for words, items in [
        ("Needs retraining", done.models),
        ("Erased result", done.results),
        ("Audio kept, as it is another participant's too", done.shared),
        ("Original outside the study, not deleted", done.originals),
    ]:
        for item in items:
            say(f"{words}: {item}")


@app.command()
def relink(
    folder: StudyFolder,
    search: Annotated[Path, Argument(metavar="FOLDER", help="Where to look.", readable=False)],
) -> None:
    """Find missing audio by its content, whatever it is now called."""
    from engine.workflows.study.by_folder import relink_study

    with showing_progress() as progress:
        missing = relink_study(folder, search, progress=progress)
    _list(f"Still missing: {name}" for name in missing)
    say(f"{len(missing):,} recordings are missing their audio.")


def _show(preview: "ImportPreview") -> None:
    for name, meaning in preview.meanings.items():
        say(f"  {name:<20}{meaning:<24}{', '.join(preview.examples[name][:3])}")
    recordings = [entry for entry in preview.entries if entry.name and not entry.problem]
    if preview.pattern:
        say(f"Speakers come from file names, as {preview.pattern} (change it with --pattern):")
        for entry in recordings[:: len(recordings) // 3 + 1]:
            say(f"  {entry.name} is {entry.speaker}")
    speakers = {entry.speaker for entry in recordings}
    say(f"{len(recordings):,} recordings of {len(speakers):,} speakers.")


def _list(lines: Iterable[str]) -> None:
    every = list(lines)
    for line in every[:_MOST_LISTED]:
        remark(line)
    if len(every) > _MOST_LISTED:
        remark(f"And {len(every) - _MOST_LISTED:,} more.")


def _mention_conflicts(count: int) -> None:
    if count:
        remark(f"{count:,} values conflict with the study's own. See `voxlens study conflicts`.")
