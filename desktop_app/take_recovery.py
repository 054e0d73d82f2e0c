"""Recovering, at launch, the takes that a crash cut short, and saying so."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject

from desktop_app.jobs.job import Job
from desktop_app.state.workspace import Workspace
from desktop_app.widgets.banner import Banner
from engine.audio.take_recovery import recover, unfinished_takes
from engine.errors import VoxlensError
from engine.phrases import in_words
from engine.progress import Progress

Recovery = tuple[list[Path], list[str]]
"""The takes that were recovered, and why any other was not."""


def recover_takes(workspace: Workspace, banner: Banner, parent: QObject) -> None:
    def announce(recovery: Recovery) -> None:
        takes, problems = recovery
        if takes:
            names = in_words([f"“{take.name}”" for take in takes], 4)
            told = f"A take was not closed when Voxlens last ran. Recovered: {names}."
            remedies = {"Open in Recordings": lambda: workspace.open_requested.emit(takes[-1])}
            banner.tell("warning", "\n".join([told, *problems]), remedies)
        elif problems:
            banner.tell("error", "\n".join(problems))

    job = Job(parent)
    job.succeeded.connect(announce)
    job.failed.connect(banner.show_error)
    job.start("Recovering takes", partial(_recover_all, workspace.settings.takes_folder))


def _recover_all(folder: Path, progress: Progress) -> Recovery:
    takes, problems = [], []
    for take in unfinished_takes(folder):
        try:
            recover(take)
            takes.append(take)
        except VoxlensError as error:
            problems.append(str(error))
    return takes, problems
