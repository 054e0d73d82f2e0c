"""Writing a trace to the log, with the versions and the system."""

import logging
import platform
import time
from importlib.metadata import PackageNotFoundError, version
from logging.handlers import RotatingFileHandler
from pathlib import Path

from engine.faults.traces import trace_of
from engine.locations import log_folder

LARGEST_LOG = 500_000
"""One earlier file of this size is kept too."""
_LIBRARIES = ("numpy", "pandas", "onnxruntime", "torch", "av", "soundfile", "PySide6-Essentials")


def system_summary() -> str:
    """Without the computer's name."""
    system = f"{platform.system()} {platform.release()} {platform.machine()}"
    return f"Voxlens {_version('voxlens')}, Python {platform.python_version()}, {system}"


def log_entry(where: str, trace: str) -> str:
    libraries = ", ".join(f"{name} {_version(name)}" for name in _LIBRARIES)
    heading = f"{time.strftime('%Y-%m-%d %H:%M:%S')} Unexpected error in {where}"
    return "\n".join([heading, system_summary(), libraries, trace, ""])


def write_log(entry: str) -> Path | None:
    """Gives the file, if it could be written."""
    file = log_folder() / "errors.log"
    try:
        file.parent.mkdir(parents=True, exist_ok=True)
        # Open only meanwhile, since other Voxlens processes write it too.
        handler = _Handler(file, maxBytes=LARGEST_LOG, backupCount=1, encoding="utf-8")
        try:
            handler.emit(logging.makeLogRecord({"msg": entry}))
        finally:
            handler.close()
    except OSError:
        return None
    return file


def report_in_words(where: str, error: Exception) -> str:
    """Log it, and give what to say in a terminal."""
    entry = log_entry(where, trace_of(error))
    log = write_log(entry)
    details = f"It is logged, with no participant data, in {log}" if log else f"Details:\n{entry}"
    return (
        f"Error: Something went wrong inside Voxlens ({type(error).__name__}). {details}\n"
        "To check this computer, run: voxlens doctor"
    )


class _Handler(RotatingFileHandler):
    def handleError(self, record: logging.LogRecord) -> None:
        """Or it would print the whole traceback, and pass for having written."""
        raise OSError


def _version(distribution: str) -> str:
    try:
        return version(distribution)
    except PackageNotFoundError:
        return "absent"
