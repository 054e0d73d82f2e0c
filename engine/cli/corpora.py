"""Published corpora as studies."""

from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from engine.cli.console import remark, say, showing_progress
from engine.cli.study import StudyFolder
from engine.phrases import counted

app = typer.Typer()


@app.command("import-corpus")
def import_corpus(
    kind: Annotated[str, Argument(metavar="KIND", help="androids, e-daic, pitt or adress.")],
    folder: Annotated[Path, Argument(metavar="FOLDER", help="As unpacked.", readable=False)],
    study: StudyFolder,
    task: Annotated[
        list[str] | None,
        Option(
            metavar="NAME",
            help="Androids: reading, interview (default: both). "
            "Pitt: cookie (default), fluency, recall, sentence. Repeatable.",
        ),
    ] = None,
    copy: Annotated[bool, Option("--copy", help="Copy the audio in; do not link it.")] = False,
    whole: Annotated[
        bool, Option("--whole", help="Hear all of a conversation whose turns are missing.")
    ] = False,
) -> None:
    """Make a study of a published corpus, with its labels, turns and official folds."""
    from engine.workflows.study.corpus_import import import_corpus

    with showing_progress() as progress:
        report = import_corpus(
            kind, folder, study, tasks=task or (), copy=copy, whole=whole, progress=progress
        )
    say(f"Added {counted(report.added, 'recording')}; the study had {report.known:,} already.")
    for line in [*(f"Left out: {name}: {why}" for name, why in report.left_out), *report.notes]:
        remark(line)
    if report.conflicts:
        remark(f"{counted(report.conflicts, 'value')} disagreed. See `voxlens study conflicts`.")
