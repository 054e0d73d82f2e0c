"""Finding the takes that a crash left open, and closing them."""

from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from engine.audio.growing_wav import GrowingWav, claim
from engine.audio.take_log import LOG_SUFFIX, RECOVERED, TakeLog, read_log, write_log
from engine.errors import VoxlensError


def is_being_recorded(wav: Path) -> bool:
    try:
        # A take claims its file before it writes the header, and asking must not get in first.
        if not wav.stat().st_size:
            return True
        with wav.open("r+b") as file:
            return not claim(file)
    except OSError:
        return _is_unclosed(wav)


def unfinished_takes(folder: Path) -> list[Path]:
    """Those in `folder` that were never closed, and that nobody is recording."""
    logs = sorted(folder.glob(f"*{LOG_SUFFIX}"))
    takes = (log.with_name(log.name.removesuffix(LOG_SUFFIX) + ".wav") for log in logs)
    return [wav for wav in takes if _is_unclosed(wav) and not is_being_recorded(wav)]


def recover(wav: Path) -> TakeLog:
    """Close a take that its program could not, keeping all that reached the disk."""
    try:
        with wav.open("r+b", buffering=0) as file:
            if not claim(file):
                raise VoxlensError(f"{wav} is still being recorded. Stop that take first.")
            if (log := read_log(wav)) is None:
                raise VoxlensError(f"{wav} has no log, so it is no take. Open it as it is.")
            if not log.ended:
                GrowingWav(file, log.rate).repair()
                write_log(wav, log := replace(log, ended=RECOVERED))
    except OSError as error:
        raise VoxlensError(
            f"Cannot recover {wav}: {error.strerror}. Copy it and its log to another folder."
        ) from error
    return log


def _is_unclosed(wav: Path) -> bool:
    with suppress(VoxlensError):
        return bool((log := read_log(wav)) and not log.ended)
    return False
