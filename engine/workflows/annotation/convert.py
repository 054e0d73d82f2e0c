"""Annotations from one file format to another."""

from pathlib import Path

from engine.exchange.files import check_writable_format, read_annotations, write_annotations
from engine.files import PathLike, check_outputs


def convert(annotations: PathLike, out: PathLike) -> tuple[str, ...]:
    """The suffixes name the formats. Returns notes on whatever could not be carried over."""
    check_writable_format(Path(out))
    check_outputs([Path(out)], [Path(annotations)])
    found = read_annotations(annotations)
    return found.notes + write_annotations(found.tiers, out, duration=found.duration)
