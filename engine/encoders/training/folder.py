"""The folder that a training writes: the encoder, the files that it learnt from, and its record."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import safetensors
import safetensors.numpy
from filelock import FileLock, Timeout
from numpy.typing import NDArray
from pydantic import BaseModel, ValidationError

from engine.encoders.sources.model_folder import CONFIG
from engine.errors import VoxlensError
from engine.files import check_outputs, replacing
from engine.text import read_bytes

PRETRAINED, FINETUNED = "pretrain", "finetune"
WEIGHTS, HEARD, RECORD = "model.safetensors", "heard.safetensors", "training.json"
CHECKPOINT = "checkpoint.safetensors"
_LOCK = ".lock"
_FORMAT = 1

Options = dict[str, str | int | float]


class TrainingRecord(BaseModel, frozen=True):
    """It names no participant and no file."""

    format: int = _FORMAT
    command: str
    description: str
    """A noun phrase for a paper's methods."""
    options: Options
    speech: str
    """A digest of the clips, their labels and their split."""
    clips: int
    seconds: float
    speakers: int
    """0 where they are not known."""
    validation_clips: int
    validation_speakers: int
    history: tuple[dict[str, float], ...] = ()
    """Figures before training and after each epoch. Empty until it has finished."""
    kept_epoch: int = 0


def read_record(folder: Path) -> TrainingRecord | None:
    file = folder / RECORD
    if not file.is_file():
        return None
    try:
        record = TrainingRecord.model_validate_json(read_bytes(file))
    except ValidationError as error:
        raise VoxlensError(f"{file}: This is not the record of a Voxlens training.") from error
    if record.format > _FORMAT:
        raise VoxlensError(f"{file}: A newer Voxlens wrote this. Update Voxlens.")
    return record


def write_record(folder: Path, record: TrainingRecord) -> None:
    write_text(folder / RECORD, record.model_dump_json(indent=2))


def described(folder: Path, otherwise: str) -> str:
    record = read_record(folder)
    return record.description if record else otherwise


def heard_in(folder: Path) -> NDArray[np.uint64]:
    """The marks of the files that the folder's encoder learnt from. Others' models have none."""
    file = folder / HEARD
    if not file.exists():
        return np.zeros(0, dtype=np.uint64)
    try:
        return safetensors.numpy.load(read_bytes(file))["heard"].astype(np.uint64, casting="no")
    except (safetensors.SafetensorError, LookupError, TypeError) as error:
        raise VoxlensError(f"{file}: The file is damaged. Copy the folder again.") from error


def write_heard(folder: Path, marks: NDArray[np.uint64]) -> None:
    with replacing(folder / HEARD) as draft:
        draft.write_bytes(safetensors.numpy.save({"heard": np.unique(marks)}))


def write_text(file: Path, text: str) -> None:
    with replacing(file) as draft:
        draft.write_text(text + "\n", encoding="utf-8")


def check_folder(folder: Path, command: str, options: Options) -> None:
    """Before any slow work: it must be new, empty, or this training's own."""
    check_outputs([folder / RECORD], [])
    earlier = _with_work(folder)
    if earlier and (earlier.command, earlier.options) != (command, options):
        changes = [
            f"{name} {was}" for name, was in earlier.options.items() if options.get(name) != was
        ]
        what = f"with {', '.join(changes)}" if earlier.command == command else "of another kind"
        raise _taken(folder, what)
    if not (folder / RECORD).exists() and any(folder.glob("[!.]*")):
        raise VoxlensError(f"{folder}: Training needs a new or empty folder. Choose another name.")


@contextmanager
def claimed(folder: Path, record: TrainingRecord) -> Iterator[TrainingRecord]:
    """For one process at a time. Gives the folder's own record, which may be a finished one."""
    # The system's lock, since it goes when its process is killed.
    lock = FileLock(folder / _LOCK, timeout=0)
    try:
        lock.acquire()
    except Timeout:
        raise VoxlensError(f"{folder}: Another training is writing here. Wait for it.") from None
    except OSError as error:
        raise VoxlensError(f"Cannot write {folder}: {error.strerror}. Choose another.") from error
    try:
        check_folder(folder, record.command, record.options)
        earlier = _with_work(folder)
        if earlier and earlier.speech != record.speech:
            raise _taken(folder, "on other recordings, labels or speakers")
        if (folder / RECORD).exists():
            # Ours and safetensors', which a kill leaves behind. They can be gigabytes.
            for draft in [*folder.glob(".*.draft.*"), *folder.glob(".tmp??????")]:
                draft.unlink()
        if not earlier:
            write_record(folder, record)
        yield earlier or record
    finally:
        lock.release()


def _with_work(folder: Path) -> TrainingRecord | None:
    """A run that stopped before its first checkpoint left nothing to keep."""
    worked = any((folder / name).exists() for name in (CHECKPOINT, WEIGHTS, CONFIG))
    return read_record(folder) if worked else None


def _taken(folder: Path, what: str) -> VoxlensError:
    return VoxlensError(
        f"{folder}: The folder holds a training {what}. To resume that one, repeat its command. "
        "Otherwise give a new folder."
    )
