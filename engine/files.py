"""Writing results whole or not at all, and never over an input."""

import errno
import glob
import os
import secrets
import sys
from collections.abc import Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import IO, Any

from engine.errors import VoxlensError
from engine.file_access import can_write_in
from engine.locations import STUDY_FILE
from engine.suffixes import AUDIO_SUFFIXES

PathLike = str | os.PathLike[str]

# `predict --out *.wav` names a recording that is none of the inputs.
_NEVER_OUTPUTS = AUDIO_SUFFIXES | {".cha", ".ods", ".sav", ".xls", ".xlsm", ".xlsx"}
_ANOTHER_PLACE = "Choose another place for the output."
_REMEDIES = {
    errno.ENOSPC: "Free some space, or choose another place for the output.",
    errno.EACCES: "If it is open in another program, close it. Otherwise choose another place.",
}


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a draft to write; it takes `path`'s place only if the block ends well."""
    with _drafting(path) as draft, _explaining(path):
        yield draft
        draft.replace(path)


def discard_drafts(path: Path) -> None:
    """Those that `replacing` left when its process was killed."""
    for draft in path.parent.glob(f".{glob.escape(path.stem[:48])}.*.draft*"):
        _discard(draft)


def write_together(contents: Mapping[Path, bytes], *, removing: Iterable[Path] = ()) -> None:
    """Write all of these files and delete those of `removing`, or change nothing.

    Every old file goes before any new one comes, so not even a killed run leaves some of each.
    """
    with ExitStack() as stack:
        drafts = {path: stack.enter_context(_drafting(path)) for path in contents}
        for path, draft in drafts.items():
            with _explaining(path):
                draft.write_bytes(contents[path])
        earlier = {path: _hidden(path) for path in (*drafts, *removing) if os.path.lexists(path)}
        with ExitStack() as undoing:
            for path, aside in earlier.items():
                undoing.callback(_move_back, aside, path)
                with _explaining(path):
                    path.replace(aside)
            for path, draft in drafts.items():
                undoing.callback(_move_back, path, draft)
                with _explaining(path):
                    draft.replace(path)
            undoing.pop_all()
        for aside in earlier.values():
            stack.callback(_discard, aside)


def make_durable(file: IO[Any]) -> None:
    """Wait until the disk itself holds what was written."""
    os.fsync(file.fileno())
    if sys.platform == "darwin":
        import fcntl

        # There, fsync leaves it in the drive's own cache. Network drives know no better way.
        with suppress(OSError):
            fcntl.fcntl(file, fcntl.F_FULLFSYNC)


def check_outputs(outputs: Iterable[Path], inputs: Iterable[Path]) -> None:
    """Refuse, before any long work, a destination that is an input or cannot be written."""
    existing = {}
    for output in outputs:
        with _explaining(output):
            _check_place(output)
        if identity := _identity(output):
            existing[identity] = output
    for source in inputs if existing else ():
        if _identity(source) in existing:
            raise _unwritable(source, "it is one of the inputs")
    for output in existing.values():
        if output.suffix.lower() in _NEVER_OUTPUTS:
            raise _unwritable(output, "it is a recording, a transcript or a workbook")


def check_csv_output(output: Path, inputs: Iterable[Path]) -> None:
    """A spreadsheet refuses to open CSV under a workbook's name."""
    check_outputs([output], inputs)
    if output.suffix.lower() in _NEVER_OUTPUTS:
        raise _unwritable(output, "the table is saved as CSV", "End the name in .csv.")


def _check_place(output: Path) -> None:
    _check_kind(output)
    if any((up / STUDY_FILE).is_file() for up in Path(os.path.realpath(output)).parents):
        raise _unwritable(output, "inside a study it would outlast a participant's withdrawal")
    folder = next((up for up in output.absolute().parents if up.exists()), output.parent)
    if not folder.is_dir() or not can_write_in(folder):
        raise _unwritable(output, f"{folder} is not a folder that you can write in")


def _check_kind(output: Path) -> None:
    if output.exists() and not output.is_file():
        raise _unwritable(output, f"it is a {'folder' if output.is_dir() else 'device or a pipe'}")


def _identity(path: Path) -> tuple[int, int] | str | None:
    """The same for one file by any link or letter case. None where there is no file."""
    try:
        status = path.stat()
    except (OSError, ValueError):
        return None
    if not status.st_ino:  # Windows numbers no files on some network and cloud drives.
        return os.path.normcase(os.path.realpath(path))
    return status.st_dev, status.st_ino


@contextmanager
def _drafting(path: Path) -> Iterator[Path]:
    with _explaining(path):
        _check_kind(path)
        path.parent.mkdir(parents=True, exist_ok=True)
    draft = _hidden(path)
    try:
        yield draft
    finally:
        _discard(draft)


def _hidden(path: Path) -> Path:
    """Cut short, since `path`'s name may be as long as a name can be."""
    return path.with_name(f".{path.stem[:48]}.{secrets.token_hex(4)}.draft{path.suffix[:16]}")


def _move_back(file: Path, place: Path) -> None:
    with suppress(OSError):
        file.replace(place)


def _discard(file: Path) -> None:
    with suppress(OSError):
        file.unlink()


@contextmanager
def _explaining(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        remedy = _REMEDIES.get(error.errno or 0, _ANOTHER_PLACE)
        raise _unwritable(path, error.strerror or str(error), remedy) from error


def _unwritable(path: Path, cause: str, remedy: str = _ANOTHER_PLACE) -> VoxlensError:
    return VoxlensError(f"Cannot write {path}: {cause}. {remedy}")
