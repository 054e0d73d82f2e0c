"""Creating, opening and closing a study. One process at a time may write to it."""

import secrets
from functools import cached_property
from pathlib import Path
from types import TracebackType

from filelock import SoftFileLock, Timeout

from engine.errors import VoxlensError
from engine.file_access import can_write_in
from engine.files import PathLike
from engine.locations import STUDY_FILE
from engine.study.store.annotations import Annotations
from engine.study.store.attempts import Attempts
from engine.study.store.audio_files import AudioFiles
from engine.study.store.conflicts import Conflicts
from engine.study.store.database import Database, create_database
from engine.study.store.outputs import Outputs
from engine.study.store.people import People
from engine.study.store.recordings import Recordings
from engine.study.store.runs import Runs
from engine.study.store.tiers import Tiers
from engine.study.store.unfiled_takes import UnfiledTakes
from engine.study.store.vetting import link_out_of
from engine.study.store.withdrawn import WithdrawnIds

_LOCK_NAME = "study.lock"


class StudyInUseError(VoxlensError):
    """It can still be opened for reading, or taken over."""


class ReadOnlyStudyError(VoxlensError):
    """It can still be opened for reading."""


class Study:
    """Every change is on disk when its method returns.

    Sent to a worker process, it opens again there with the same right to write.
    """

    def __init__(self, folder: Path, ticket: str | None, lock: SoftFileLock | None = None) -> None:
        self.folder = folder
        self._lock = lock
        self.database = Database(folder, ticket)
        self.audio = AudioFiles(folder, self.database)
        self.people = People(self.database)
        self.withdrawn = WithdrawnIds(self.database)
        self.recordings = Recordings(self.database, self.people, self.audio)
        self.tiers = Tiers(self.database)
        self.annotations = Annotations(self.database, self.tiers)
        self.conflicts = Conflicts(self.database, self.people, self.recordings, self.annotations)
        self.outputs = Outputs(self.database)
        self.runs = Runs(self.database)
        self.attempts = Attempts(
            self.database, self.runs, self.recordings, self.tiers, self.annotations
        )
        self.unfiled = UnfiledTakes(folder, self.database)

    @property
    def name(self) -> str:
        return self.folder.name

    @property
    def writable(self) -> bool:
        return self.database.ticket is not None

    @cached_property
    def cache(self) -> Path | None:
        """A study in a read-only folder cannot keep its own."""
        return self.audio.cache if can_write_in(self.folder) else None

    def finish_interrupted_work(self) -> None:
        """Whatever was saved as due but is not yet done on disk."""
        self.audio.finish_interrupted_work()
        self.unfiled.delete_discarded()
        self.database.scrub_if_requested()

    def close(self) -> None:
        self.database.close()
        if self._lock:
            self._lock.release()

    def __enter__(self) -> "Study":
        return self

    def __exit__(self, kind: object, error: object, traceback: TracebackType | None) -> None:
        self.close()

    def __reduce__(self) -> tuple[type["Study"], tuple[Path, str | None]]:
        return Study, (self.folder, self.database.ticket)


def is_study(path: Path) -> bool:
    """A study's folder, or the database in it."""
    return (study_folder(path) / STUDY_FILE).is_file()


def study_folder(path: PathLike) -> Path:
    path = Path(path).absolute()
    return path.parent if path.name == STUDY_FILE else path


def create_study(path: PathLike) -> Study:
    """In a new or empty folder, so that withdrawing or zipping touches nothing else."""
    folder = study_folder(path)
    if is_study(folder):
        raise VoxlensError(f"{folder}: There is a study here already. Open it instead.")
    if folder.is_file() or (
        folder.is_dir() and any(not f.name.startswith(".") for f in folder.iterdir())
    ):
        raise VoxlensError(f"{folder}: A study needs a new or empty folder. Choose another name.")
    create_database(folder)
    return open_study(folder)


def open_study(path: PathLike, *, write: bool = True, take_over: bool = False) -> Study:
    """`take_over` is for a lock that a crash left on another machine. Its holder is shut out."""
    folder = study_folder(path)
    if not is_study(folder):
        raise VoxlensError(
            f"{folder}: There is no study here. Choose the folder with {STUDY_FILE}."
        )
    if link := link_out_of(folder):
        raise VoxlensError(
            f"{link}: This is a link, by which the study could change files outside it. Delete it."
        )
    if not write:
        return _checked(Study(folder, None))
    lock = _acquire(folder, take_over)
    try:
        study = _checked(Study(folder, secrets.token_hex(16), lock))
    except VoxlensError:
        lock.release()
        raise
    try:
        with study.database.writing(claim=True):
            pass
        study.database.upgrade()
        study.finish_interrupted_work()
    except VoxlensError as error:
        study.close()
        raise ReadOnlyStudyError(str(error)) from error
    return study


def open_or_create_study(path: PathLike) -> Study:
    return open_study(path) if is_study(Path(path)) else create_study(path)


def _checked(study: Study) -> Study:
    try:
        study.database.check_values()
    except VoxlensError:
        study.database.close()
        raise
    return study


def _acquire(folder: Path, take_over: bool) -> SoftFileLock:
    """A file made exclusively works on network drives, where the system's own locks often fail."""
    lock = SoftFileLock(folder / _LOCK_NAME, timeout=0.3, thread_local=False)
    if take_over:
        lock.break_lock()
    try:
        lock.acquire()
    except Timeout:
        raise StudyInUseError(
            f"{folder}: The study is open in another window, perhaps on another machine. Close it "
            f"there. If it is not open anywhere, delete {_LOCK_NAME} from its folder."
        ) from None
    except OSError as error:
        raise ReadOnlyStudyError(
            f"{folder}: The study cannot be changed ({error.strerror}). Free some space, or copy "
            "it to a place where you can write."
        ) from error
    return lock
