"""Where a model is to be found. The window needs this at start-up, so it imports nothing slow."""

import re
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path

MODEL_SUFFIX = ".voxmodel"
_LONGEST_NAME = 60
_UNFIT_FOR_FILES = re.compile(r'[\x00-\x1f<>:"/\\|?*]+')
_WINDOWS_DEVICES = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)(\..*)?", re.IGNORECASE)


@dataclass(frozen=True)
class KeptModel:
    """One of a study's outputs. It has no file, which would outlast a participant's withdrawal."""

    study: Path
    token: str


ModelSource = KeptModel | Path | None
"""None is the starter."""


class Origin(StrEnum):
    STARTER = "Comes with Voxlens"
    STUDY = "This study"
    LIBRARY = "Your library"


@dataclass(frozen=True)
class ListedModel:
    name: str
    """No other model in the list has it."""
    origin: Origin
    source: ModelSource
    outdated: bool = False
    """It learnt from someone who has since withdrawn."""


def outdated_message(name: str) -> str:
    return f"Someone in the model {name!r} has withdrawn. Train it again without them."


def file_name(name: str, suffix: str = MODEL_SUFFIX) -> str:
    """A name from someone else's card is text, never a path."""
    stem = " ".join(_UNFIT_FOR_FILES.sub(" ", name).split()).strip(" .")[:_LONGEST_NAME].strip(" .")
    if not stem or _WINDOWS_DEVICES.fullmatch(stem):
        stem = f"model {stem}".strip()
    return stem + suffix
