"""Where Voxlens keeps things on this machine."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path

import platformdirs

STUDY_FILE = "study.sqlite"
"""What makes a folder a study."""
_other_weights_folder: ContextVar[Path | None] = ContextVar("weights folder", default=None)


def cache_folder() -> Path:
    return Path(
        os.environ.get("VOXLENS_CACHE") or platformdirs.user_cache_dir("voxlens", appauthor=False)
    )


def weights_folder() -> Path:
    """The user's own, and the only one that is written. To read, see `find_weights`."""
    return _other_weights_folder.get() or Path(
        os.environ.get("VOXLENS_WEIGHTS")
        or platformdirs.user_data_path("voxlens", appauthor=False) / "weights"
    )


@contextmanager
def keeping_weights_in(folder: Path) -> Iterator[None]:
    """In place of the user's own weights folder, for this thread."""
    before = _other_weights_folder.set(folder)
    try:
        yield
    finally:
        _other_weights_folder.reset(before)


def installed_folder() -> Path:
    """Of what an installer brings besides the code: weights, the manual and the licences."""
    return Path(sys.prefix) / "share" / "voxlens"


def came_with_installer() -> bool:
    return (installed_folder() / "licences").is_dir()


def installed_weights_folder() -> Path:
    """For all users of the machine, who can only read it."""
    return installed_folder() / "weights"


def weights_folders() -> tuple[Path, Path]:
    return weights_folder(), installed_weights_folder()


def find_weights(place: str, *contents: str) -> Path:
    """A file, or a folder with these contents: the user's own, or else the installed one.

    Where there is neither, it is the place for the user's own.
    """
    paths = [folder / place for folder in weights_folders()]
    # Unlike Path's, this does not raise at a folder that is closed to us.
    there = (at for at in paths if all(map(os.path.exists, [at, *map(at.joinpath, contents)])))
    return next(there, paths[0])


def log_folder() -> Path:
    return Path(
        os.environ.get("VOXLENS_LOGS") or platformdirs.user_log_dir("voxlens", appauthor=False)
    )


def crashes_folder() -> Path:
    """Of Python's notes on native crashes. They hold full paths, so they lie apart from the log."""
    return platformdirs.user_cache_path("voxlens", appauthor=False) / "crashes"


def library_folder() -> Path:
    """Of the models that this user has imported."""
    return Path(
        os.environ.get("VOXLENS_MODELS")
        or platformdirs.user_data_path("voxlens", appauthor=False) / "models"
    )


def shares_folder() -> Path:
    """Of the network shares from which this user has linked audio."""
    return platformdirs.user_data_path("voxlens", appauthor=False) / "shares"
