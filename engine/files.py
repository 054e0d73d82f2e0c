"""Writing results whole or not at all."""

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from engine.errors import VoxlensError
from engine.locations import STUDY_FILE

PathLike = str | os.PathLike[str]


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a draft to write; it takes `path`'s place only if the block ends well."""
    draft = path.with_name(f".{path.stem}.{os.getpid()}.draft{path.suffix}")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        yield draft
        draft.replace(path)
    except OSError as error:
        raise _unwritable(path, error.strerror or str(error)) from error
    finally:
        with suppress(OSError):
            draft.unlink()


def check_outputs(outputs: Iterable[Path], inputs: Iterable[Path]) -> None:
    """Refuse, before any long work, a destination that is an input or cannot be written."""
    existing = []
    for output in outputs:
        if output.is_dir():
            raise _unwritable(output, "it is a folder")
        if any((parent / STUDY_FILE).is_file() for parent in output.resolve().parents):
            raise _unwritable(output, "inside a study it would outlast a participant's withdrawal")
        folder = next(parent for parent in output.absolute().parents if parent.exists())
        if not folder.is_dir() or not os.access(folder, os.W_OK):
            raise _unwritable(output, f"{folder} is not a folder that you can write in")
        if output.exists():
            existing.append(output)
    for source in inputs if existing else ():
        if source.exists() and any(source.samefile(output) for output in existing):
            raise _unwritable(source, "it is one of the inputs")


def _unwritable(path: Path, cause: str) -> VoxlensError:
    return VoxlensError(f"Cannot write {path}: {cause}. Choose another place for the output.")
