"""A study as plain files, for other programs."""

import os
import re
import shutil
import tempfile
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path, PurePosixPath

import pandas as pd

from engine.annotations.tiers import SECOND, Segment, Tier, ticks
from engine.audio.decoding import UnreadableAudioError
from engine.errors import VoxlensError
from engine.exchange.files import WRITE_FORMATS, annotation_bytes
from engine.files import PathLike
from engine.phrases import listed
from engine.progress import Progress, ignore_progress
from engine.reports.spreadsheet import write_csv
from engine.study.store.annotations import Layer
from engine.study.store.audio_files import checksum_of
from engine.study.store.recordings import StudyRecording
from engine.study.store.study import Study
from engine.text import folded
from engine.workflows.protocol.export import export_protocols

DRAFT_PREFIX = "unfinished export "
_SEGMENT_COLUMNS = [
    "file",
    "speaker",
    "visit",
    "tier",
    "rater",
    "start",
    "end",
    "label",
    "suggested",
]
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
        with tempfile.TemporaryDirectory(dir=out.parent, prefix=DRAFT_PREFIX) as scratch:
            draft = Path(scratch, out.name)
            notes = _grouped(_write(study, draft, out, suffix, audio, progress))
            if out.exists():
                out.rmdir()
            draft.rename(out)
    except OSError as error:
        raise VoxlensError(
            f"Cannot write {out}: {error.strerror}. Choose another place."
        ) from error
    return notes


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
    """Into `folder`, which will become `out`."""
    recordings, kinds = study.recordings.all(), {tier.name: tier.kind for tier in study.tiers.all()}
    annotated: dict[int, dict[Layer, list[Segment]]] = defaultdict(dict)
    for layer, own in study.annotations.layers().items():
        annotated[layer.recording][layer] = own
    rows, segments, files, taken = [], [], {}, set[str]()
    for done, recording in enumerate(recordings):
        progress("Exporting", done, len(recordings))
        media, place = study.recordings.path(recording), _free_place(recording, taken)
        file = str(media)
        if fault := _fault_of(media, recording.checksum if audio else None):
            yield recording.name, fault
        elif audio:
            file = f"{place}{media.suffix}"
            (folder / file).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(media, folder / file)
            media = out / file
        whose = [file, recording.participant, recording.visit]
        rows.append(_row(recording, file))
        files[recording.id] = file
        layers = annotated.pop(recording.id, {})
        segments += [
            [
                *whose,
                layer.tier,
                layer.rater,
                s.start / SECOND,
                s.end / SECOND,
                s.label,
                int(s.machine),
            ]
            for layer, own in layers.items()
            for s in own
        ]
        if suffix and layers:
            tiers = [
                Tier(
                    f"{layer.tier}@{layer.rater}" if layer.rater else layer.tier,
                    kinds[layer.tier],
                    tuple(own),
                )
                for layer, own in layers.items()
            ]
            name = f"{place}{suffix}"
            content, notes = annotation_bytes(tiers, out / name, ticks(recording.duration), media)
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(content)
            yield from ((name, note) for note in notes)
    people = [{"speaker": each.name, **each.fields} for each in study.people.all()]
    write_csv(pd.DataFrame(people), folder / "participants.csv")
    visits = [
        {"speaker": each.name, "visit": name, **values}
        for each in study.people.all()
        for name, values in study.people.visits(each.id).items()
        if name or values
    ]
    if visits:
        write_csv(pd.DataFrame(visits), folder / "visits.csv")
    write_csv(pd.DataFrame(rows), folder / "recordings.csv")
    write_csv(pd.DataFrame(segments, columns=_SEGMENT_COLUMNS), folder / "segments.csv")
    yield from export_protocols(study, folder, files, audio)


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


def _row(recording: StudyRecording, file: str) -> dict[str, object]:
    quality = recording.quality
    facts = {
        "imported as": recording.name,
        "duration (s)": recording.duration,
        "participant's turns": recording.voice,
        "clipped (share)": quality and quality.clipped,
        "snr (dB)": quality and quality.snr_db,
        "speech (s)": quality and quality.speech_s,
    }
    identity = {"file": file, "speaker": recording.participant, "visit": recording.visit}
    own = identity | {"baseline": int(recording.baseline)} | recording.fields
    return own | {name: value for name, value in facts.items() if name not in own}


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
