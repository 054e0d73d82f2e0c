"""Where weights lie until they are whole. A cancelled job is killed, and cannot tidy up itself."""

import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from engine.errors import VoxlensError
from engine.locations import installed_weights_folder, weights_folder


@contextmanager
def drafting(path: Path) -> Iterator[Path]:
    """Yield a place for a file or folder, which takes `path`'s only if the block ends well.

    What is installed is never replaced: the new one becomes the user's own, which is found first.
    """
    installed = installed_weights_folder()
    if path.is_relative_to(installed) and not path.is_relative_to(weights_folder()):
        path = weights_folder() / path.relative_to(installed)
    with draft_room(path) as room:
        (room / "new").mkdir()
        yield (draft := room / "new" / path.name)
        path.parent.mkdir(parents=True, exist_ok=True)
        if path.is_dir():
            path.rename(room / "old")
        draft.replace(path)


@contextmanager
def draft_room(path: Path) -> Iterator[Path]:
    """Yield an empty folder in which to make what will go to `path`. It is deleted afterwards."""
    sweep_drafts()
    room = _drafts() / secrets.token_hex(8)
    try:
        with _claimed(room):
            room.mkdir(parents=True)
            yield room
    except OSError as error:
        raise VoxlensError(
            f"Cannot write {path}: {error.strerror or error}. Make room there, or set "
            "VOXLENS_WEIGHTS to a folder that you can write in."
        ) from error


def sweep_drafts() -> None:
    """Delete those that no living process is writing."""
    for room in _drafts().glob("*/"):
        with suppress(OSError), _claimed(room):
            pass


def _drafts() -> Path:
    return weights_folder() / ".drafts"


@contextmanager
def _claimed(room: Path) -> Iterator[None]:
    """The room is deleted afterwards. Raises an OSError if it is another's."""
    from filelock import FileLock

    # The system's lock, since it goes when its process is killed.
    lock = FileLock(room.with_suffix(".lock"), timeout=0)
    lock.acquire()
    try:
        yield
    finally:
        shutil.rmtree(room, ignore_errors=True)
        lock.release()
        with suppress(OSError):
            Path(lock.lock_file).unlink()
