"""Text that people typed or saved."""

import unicodedata
from pathlib import Path

from bs4 import UnicodeDammit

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


def decode(content: bytes) -> str:
    """By its byte-order mark, else as UTF-8, else as Windows saves it."""
    return UnicodeDammit(content, user_encodings=["utf-8", "windows-1252"]).unicode_markup or ""


def folded(text: str) -> str:
    """Equal for spellings that differ only in letter case, spacing or Unicode form."""
    return " ".join(unicodedata.normalize("NFKC", text).casefold().split())


def column_key(name: str) -> str:
    """Equal for the ways in which people spell one header."""
    return folded(name.replace("\ufeff", "").replace("_", " "))
