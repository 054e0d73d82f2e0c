"""Text that people typed or saved."""

import unicodedata
from pathlib import Path

import charset_normalizer

from engine.errors import VoxlensError

LARGEST_FILE = 500_000_000


def read_bytes(path: Path) -> bytes:
    try:
        if path.stat().st_size > LARGEST_FILE:
            raise VoxlensError(f"{path}: The file is over {LARGEST_FILE // 10**6} MB. Split it.")
        return path.read_bytes()
    except FileNotFoundError as error:
        raise VoxlensError(f"{path}: There is no such file. Check its path.") from error
    except OSError as error:
        raise VoxlensError(
            f"{path}: The file cannot be opened ({error.strerror}). Check its path and permissions."
        ) from error


def decode(content: bytes, path: Path) -> str:
    match = charset_normalizer.from_bytes(
        content, cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=1
    ).best()
    if match is None:
        raise VoxlensError(f"{path}: This is not a text file. Save it as UTF-8 text.")
    return str(match)


def folded(text: str) -> str:
    """Equal for spellings that differ only in letter case, spacing or Unicode form."""
    return " ".join(unicodedata.normalize("NFKC", text).casefold().split())
