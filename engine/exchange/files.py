"""Reading and writing annotation files, in the format that the suffix names."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from importlib import import_module
from pathlib import Path
from types import ModuleType

from engine import limits
from engine.annotations.tiers import Tier
from engine.errors import VoxlensError
from engine.exchange import excess
from engine.exchange.export import Export
from engine.exchange.source import Source
from engine.exchange.wording import quoted, seconds
from engine.files import PathLike, replacing
from engine.text import read_text


@dataclass(frozen=True)
class _Format:
    name: str
    module_name: str
    """Its module has `read(Source)` and, if it is writable, `write(Export) -> str`."""
    writable: bool = True

    def load(self) -> ModuleType:
        return import_module(f"engine.exchange.formats.{self.module_name}")


_FORMATS = {
    ".textgrid": _Format("Praat TextGrid", "textgrid"),
    ".eaf": _Format("ELAN", "elan"),
    ".txt": _Format("Audacity labels", "audacity"),
    ".rttm": _Format("RTTM", "rttm"),
    ".csv": _Format("CSV", "table"),
    ".cha": _Format("CHAT", "chat", writable=False),
}
READ_SUFFIXES = frozenset(_FORMATS)
"""In lower case, as are the keys of `WRITE_FORMATS`."""
WRITE_FORMATS = {suffix: each.name for suffix, each in _FORMATS.items() if each.writable}


@dataclass(frozen=True)
class AnnotationFile:
    tiers: tuple[Tier, ...]
    duration: int | None = None
    """Of the recording, where the file states it."""
    notes: tuple[str, ...] = ()
    """Whatever in the file could not be kept."""


def read_annotations(path: PathLike) -> AnnotationFile:
    path = Path(path)
    if path.suffix.lower() not in READ_SUFFIXES:
        raise VoxlensError(
            f"{path}: This is not a kind of annotation file that Voxlens reads. "
            f"Choose one that ends in {', '.join(_FORMATS)}."
        )
    if _size(path) > limits.LARGEST_ANNOTATION_FILE:
        raise VoxlensError(f"{path}: {excess.TOO_LARGE}")
    source = Source(path, read_text(path))
    if "\0" in source.text:
        raise source.fault(
            source.text.count("\n", 0, source.text.index("\0")) + 1,
            "This is not text. Save it again as a text file, in UTF-8.",
        )
    _FORMATS[path.suffix.lower()].load().read(source)
    if not source.text:
        source.notes.append("The file is empty.")
    if message := excess.in_tiers(source.tiers):
        raise VoxlensError(f"{path}: {message}")
    return AnnotationFile(tuple(source.tiers), source.duration, tuple(source.notes))


def write_annotations(
    tiers: Iterable[Tier],
    path: PathLike,
    *,
    duration: int | None = None,
    media: PathLike | None = None,
) -> tuple[str, ...]:
    """Write the whole file or none of it, and return notes on what the format could not hold."""
    content, notes = annotation_bytes(tiers, Path(path), duration, media)
    with replacing(Path(path)) as draft:
        draft.write_bytes(content)
    return notes


def annotation_bytes(
    tiers: Iterable[Tier], path: Path, duration: int | None, media: PathLike | None
) -> tuple[bytes, tuple[str, ...]]:
    """With the notes. `path` is where the file will lie, since links to media start there."""
    check_writable_format(path)
    chosen = _FORMATS[path.suffix.lower()]
    ordered = [replace(tier, segments=tuple(sorted(tier.segments))) for tier in tiers]
    export = Export(
        path, f"The {chosen.name} format", ordered, duration, Path(media) if media else None
    )
    export.check_limits()
    _check_lengths(export)
    export.note_segments(
        "has no mark or confidence for machine suggestions, so these look like a person's work",
        lambda each: each.machine,
    )
    export.replace_characters("[\0\ud800-\udfff]", "\ufffd", "null or broken characters")
    content = chosen.load().write(export).encode(errors="replace")
    if len(content) > limits.LARGEST_ANNOTATION_FILE:
        raise export.refusal(excess.TOO_LARGE)
    return content, tuple(export.notes)


def check_writable_format(path: Path) -> None:
    if path.suffix.lower() not in WRITE_FORMATS:
        choices = ", ".join(f"{suffix} ({name})" for suffix, name in WRITE_FORMATS.items())
        raise VoxlensError(
            f"Cannot write {path}: Voxlens writes no such format. End the name in {choices}."
        )


def _check_lengths(export: Export) -> None:
    for tier in export.tiers:
        for each in tier.segments:
            if each.end < each.start:
                raise export.refusal(
                    f"The segment in {quoted(tier.name)} at {seconds(each.start)} s "
                    f"cannot end at {seconds(each.end)} s. Correct its times."
                )


def _size(path: Path) -> int:
    try:
        return path.stat().st_size
    except OSError:
        return 0  # Reading it says what is wrong.
