"""The page's background work. The engine is imported only when it runs, to spare start-up."""

from concurrent.futures import CancelledError
from pathlib import Path
from threading import Event
from typing import TYPE_CHECKING

from desktop_app.jobs.tasks import read_clip
from engine.errors import VoxlensError
from engine.progress import Progress
from engine.study.channel_column import channel_of

if TYPE_CHECKING:
    from engine.audio.samples import Audio
    from engine.reports.agreement import Agreement
    from engine.study.store.study import Study


def measure(
    study: "Study", tier: str, tolerance: float, finished: bool, unwanted: Event, progress: Progress
) -> "Agreement":
    # The views need it next, and it would freeze the GUI thread for a second.
    import engine.reports.sections.agreement  # noqa: F401
    from engine.workflows.annotation.agreement import measure_agreement

    def report(stage: str, done: int, total: int) -> None:
        # A thread cannot be killed, and each edit would otherwise leave one more at work.
        if unwanted.is_set():
            raise CancelledError
        progress(stage, done, total)

    return measure_agreement(study, tier, tolerance, finished, report)


def read_stretch(
    study: "Study", recording: int, start: float, end: float, progress: Progress
) -> "Audio":
    entry = study.recordings.get(recording)
    path = study.recordings.path(entry)
    if not path.exists():
        raise VoxlensError("This recording’s audio is missing. Find it on the Cohort page.")
    return read_clip(str(path), start, end, channel_of(entry), progress)


def export(agreement: "Agreement", folder: Path, progress: Progress) -> Path:
    agreement.write(folder)
    return folder
