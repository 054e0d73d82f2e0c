"""Text that people typed or saved."""

import stat
import unicodedata
from pathlib import Path

from engine.errors import VoxlensError
from engine.limits import LARGEST_TEXT_FILE


def read_bytes(path: Path) -> bytes:
    try:
        status = path.stat()
        # Reading a device or a pipe might never end.
        if not stat.S_ISREG(status.st_mode):
            raise VoxlensError(f"{path}: This is not a file. Name a file that is saved on a disk.")
        if status.st_size > LARGEST_TEXT_FILE:
            raise VoxlensError(
                f"{path}: The file is over {LARGEST_TEXT_FILE // 10**6} MB. Split it."
            )
        return path.read_bytes()
    except FileNotFoundError as error:
        raise VoxlensError(f"{path}: There is no such file. Check its path.") from error
    except OSError as error:
        raise VoxlensError(
            f"{path}: The file cannot be opened ({error.strerror}). Check its path and permissions."
        ) from error


def decode(content: bytes) -> str:
    """By its byte-order mark, else as UTF-8, else as Windows saves it."""
    # Slow to import, and many commands read no text.
    from bs4 import UnicodeDammit

    if not content:  # It would log that it had failed.
        return ""
    return UnicodeDammit(content, user_encodings=["utf-8", "windows-1252"]).unicode_markup or ""


def folded(text: str) -> str:
    """Equal for spellings that differ only in letter case, spacing or Unicode form."""
    return " ".join(unicodedata.normalize("NFKC", text).casefold().split())


def column_key(name: str) -> str:
    """Equal for the ways in which people spell one header."""
    return folded(name.replace("\ufeff", "").replace("_", " "))
