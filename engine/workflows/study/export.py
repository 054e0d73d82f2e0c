"""A study as plain files, for other programs."""

import os
import re
import secrets
import shutil
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path, PurePosixPath

from engine.annotations.tiers import Segment, Tier, ticks
from engine.audio.decoding import UnreadableAudioError
from engine.errors import VoxlensError
from engine.exchange.files import WRITE_FORMATS, annotation_bytes
from engine.files import PathLike
from engine.phrases import listed
from engine.progress import Progress, ignore_progress
from engine.study.store.annotations import Layer
from engine.study.store.audio_files import checksum_of
from engine.study.store.recordings import StudyRecording
from engine.study.store.study import Study
from engine.text import folded
from engine.workflows.protocol.export import export_protocols
from engine.workflows.study.export_tables import write_people, write_recordings

DRAFT_PREFIX = "unfinished export "
_UNSAFE = re.compile(
    r"[^\w\-.() ]|^[. ]|[. ]$|^(?=(con|prn|aux|nul|(com|lpt)[\d¹²³]) *(\.|$))"
    r"|\.(?=(csv|toml)$)",  # A speaker's folder must not take the name of one of the tables.
    re.IGNORECASE,
)


def export_study(
    study: Study,
    out: PathLike,
    *,
    annotations: str | None = None,
    audio: bool = False,
    progress: Progress = ignore_progress,
) -> list[str]:
    """Write tables of participants, visits, recordings and segments into a new folder.

    `annotations`, a suffix such as `eaf`, adds a file for each annotated recording, and `audio`
    puts a copy of each recording beside it. Gives notes on what could not be written.
    """
    out, suffix = Path(out).absolute(), _suffix(annotations)
    if out.resolve().is_relative_to(study.folder.resolve()):
        raise VoxlensError(
            f"{out}: An export inside the study would outlast a withdrawal. Choose another folder."
        )
    if out.is_file() or (out.is_dir() and any(out.iterdir())):
        raise VoxlensError(f"{out}: An export needs a new or empty folder. Choose another name.")
    try:
        out.parent.mkdir(parents=True, exist_ok=True)
        # In plain sight, since a crash would leave people's voices in it.
        with _draft_folder(out.parent) as scratch:
            draft = scratch / out.name
            notes = _grouped(_write(study, draft, out, suffix, audio, progress))
            if out.exists():
                out.rmdir()
            draft.rename(out)
    except OSError as error:
        raise VoxlensError(
            f"Cannot write {out}: {error.strerror}. Choose another place."
        ) from error
    return notes


@contextmanager
def _draft_folder(parent: Path) -> Iterator[Path]:
    """Not tempfile's, which on Windows shuts colleagues out, and hangs where it may not write."""
    scratch = parent / f"{DRAFT_PREFIX}{secrets.token_hex(4)}"
    scratch.mkdir()
    try:
        yield scratch
    finally:
        shutil.rmtree(scratch, ignore_errors=True)


def _grouped(notes: Iterable[tuple[str, str]]) -> list[str]:
    """Each note once, after the files that it is about."""
    files = defaultdict(list)
    for file, note in notes:
        files[note].append(file)
    return [f"{listed(names, 3)}: {note}" for note, names in files.items()]


def _suffix(name: str | None) -> str | None:
    if name is None:
        return None
    for suffix, title in WRITE_FORMATS.items():
        if folded(name).lstrip(".") in (folded(suffix[1:]), *folded(title).split()):
            return suffix
    raise VoxlensError(
        f"There is no format called {name!r}. Choose from: {', '.join(WRITE_FORMATS)}."
    )


def _write(
    study: Study, folder: Path, out: Path, suffix: str | None, audio: bool, progress: Progress
) -> Iterator[tuple[str, str]]:
    """Into `folder`, which will become `out`. Yields a name and a note about it."""
    recordings, kinds = study.recordings.all(), {tier.name: tier.kind for tier in study.tiers.all()}
    annotated: dict[int, dict[Layer, list[Segment]]] = defaultdict(dict)
    for layer, own in study.annotations.layers().items():
        annotated[layer.recording][layer] = own
    files, taken = {}, set[str]()
    for done, recording in enumerate(recordings):
        progress("Exporting", done, len(recordings))
        media, place = study.recordings.path(recording), _free_place(recording, taken)
        files[recording.id] = str(media)
        if fault := _fault_of(media, recording.checksum if audio else None):
            yield recording.name, fault
        elif audio:
            files[recording.id] = name = f"{place}{media.suffix}"
            shutil.copyfile(media, _with_its_folder(folder / name))
            media = out / name
        if suffix and (layers := annotated.get(recording.id)):
            tiers = [Tier(_tier_name(k), kinds[k.tier], tuple(own)) for k, own in layers.items()]
            name = f"{place}{suffix}"
            content, notes = annotation_bytes(tiers, out / name, ticks(recording.duration), media)
            _with_its_folder(folder / name).write_bytes(content)
            yield from ((name, note) for note in notes)
    write_people(study, folder)
    write_recordings(recordings, annotated, files, folder)
    yield from export_protocols(study, folder, files, audio)


def _with_its_folder(file: Path) -> Path:
    file.parent.mkdir(parents=True, exist_ok=True)
    return file


def _tier_name(layer: Layer) -> str:
    return f"{layer.tier}@{layer.rater}" if layer.rater else layer.tier


def _fault_of(media: Path, checksum: str | None) -> str:
    """Someone else's study can name any file of ours, but cannot know its checksum."""
    if not os.path.isfile(media):  # noqa: PTH113  Path's raises where a folder is closed to us.
        return "The audio is missing."
    try:
        if checksum and checksum_of(media) != checksum:
            return "The file is not the audio that was imported, and is left out."
    except UnreadableAudioError as error:
        return error.cause
    return ""


def _free_place(recording: StudyRecording, taken: set[str]) -> str:
    """speaker/name, safe on every system whatever the id holds, and unlike every other."""
    names = recording.participant, PurePosixPath(recording.name).stem
    place = wanted = "/".join(map(_safe_name, names))
    number = 1
    while folded(place) in taken:
        number += 1
        place = f"{wanted} ({number})"
    taken.add(folded(place))
    return place


def _safe_name(name: str) -> str:
    """File systems count bytes, and macOS takes both Unicode forms of an accent for one."""
    short = unicodedata.normalize("NFC", name)[:60].encode(errors="replace")[:150]
    return _UNSAFE.sub("_", short.decode(errors="ignore")) or "_"
