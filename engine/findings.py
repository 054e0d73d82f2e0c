"""Things that a reader of a result must know before trusting it."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Finding:
    kind: str
    message: str
