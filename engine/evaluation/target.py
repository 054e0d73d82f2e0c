"""What a model is asked to predict."""

from dataclasses import dataclass
from enum import StrEnum


class TargetKind(StrEnum):
    BINARY = "binary"
    CLASSES = "classes"
    NUMBER = "number"


@dataclass(frozen=True)
class Target:
    name: str
    kind: TargetKind
    classes: tuple[str, ...] = ()
    """Labels are indices into this. A binary target's are (negative, positive)."""
