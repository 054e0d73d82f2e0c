"""Things that a reader of a result must know before trusting it."""

import logging
from collections.abc import Iterable
from dataclasses import dataclass

from engine.phrases import printable


@dataclass(frozen=True)
class Finding:
    kind: str
    message: str


def tell(findings: Iterable[Finding]) -> None:
    """For work that has no report: on standard error, unless a script logs elsewhere."""
    for finding in findings:
        logging.getLogger("voxlens").warning(printable(finding.message))
