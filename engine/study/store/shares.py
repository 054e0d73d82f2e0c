"""The network shares that a study's linked audio may lie on.

Windows signs in to a server as soon as a path on it is looked at, so someone else's study must not
get to choose the server.
"""

import hashlib
import re
from contextlib import suppress
from pathlib import Path

from engine.locations import shares_folder

_SHARE = re.compile(
    r"[/\\]{2}[^/\\]*[/\\]*[^/\\]*(?:(?<=unc)(?:[/\\]+[^/\\]*){2})?|\\\?\?.*", re.IGNORECASE
)


def remember_share(location: str) -> None:
    """Of a file that this user chose."""
    if share := _share_of(location):
        with suppress(OSError):
            shares_folder().mkdir(parents=True, exist_ok=True)
            _mark(share).touch()


def may_look_at(location: str, study: Path) -> bool:
    """Whether it is local, on the study's own share, or on one that this user has linked from."""
    share = _share_of(location)
    return not share or share == _share_of(str(study)) or _mark(share).exists()


def _share_of(location: str) -> str:
    match = _SHARE.match(location)
    return match[0].replace("\\", "/").casefold() if match else ""


def _mark(share: str) -> Path:
    return shares_folder() / hashlib.sha256(share.encode(errors="replace")).hexdigest()[:32]
