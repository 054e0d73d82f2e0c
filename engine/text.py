"""Text that people typed or saved."""

import re
import stat
import unicodedata
from pathlib import Path

from engine.errors import VoxlensError
from engine.limits import LARGEST_TEXT_FILE

_WINDOWS = "windows-1252"
# Mac Roman, DOS and part-UTF-8 text betray themselves: José becomes JosŽ or JosÃ©.
_NOT_WINDOWS = re.compile(
    b"[\x81\x8d\x8f\x90\x9d]|"  # No characters at all in Windows-1252.
    + "(?<=[a-z])[ŠŒŽŸÃÕ‚ƒ]|(?<=[A-Za-z])[Ÿ‚„†‡ˆ‰‹˜](?=[a-z])|(?<=[A-Z])Ã[¡-¿]".encode(_WINDOWS)  # noqa: RUF001
)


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


def read_text(path: Path) -> str:
    return decode(read_bytes(path), path)


def decode(content: bytes, path: Path) -> str:
    """By its byte-order mark, else as UTF-8, else as its XML declares, else as Windows saves it."""
    # Slow to import, and many commands read no text.
    from bs4.dammit import EncodingDetector, UnicodeDammit

    if not content:  # It would log that it had failed.
        return ""
    declared = EncodingDetector.find_declared_encoding(content)
    known = ["utf-8", declared or "utf-8", _WINDOWS]
    found = UnicodeDammit(content, user_encodings=known)
    text, encoding = found.unicode_markup or "", found.original_encoding
    # Any other encoding is the library's guess, and guesses often err on a few accents.
    sure = encoding != _WINDOWS and encoding in (*known, found.detector.sniffed_encoding)
    # What has nulls is no text at all, and each reader says what it wanted in its place.
    if not sure and b"\0" not in content and (sign := _NOT_WINDOWS.search(content)):
        line = len(content[: sign.end()].splitlines())
        raise VoxlensError(
            f"{path}, line {line}: The text is neither UTF-8 nor Windows-1252, so its accented "
            "letters would be misread. Save it again as UTF-8 (in Excel, as CSV UTF-8)."
        )
    return text


def folded(text: str) -> str:
    """Equal for spellings that differ only in letter case, spacing or Unicode form."""
    return " ".join(unicodedata.normalize("NFKC", text).casefold().split())


def column_key(name: str) -> str:
    """Equal for the ways in which people spell one header."""
    return folded(name.replace("\ufeff", "").replace("_", " "))
