"""Where a model is to be found. The window needs this at start-up, so it imports nothing slow."""

from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path

MODEL_SUFFIX = ".voxmodel"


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
