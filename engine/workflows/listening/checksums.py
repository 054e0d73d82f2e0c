"""Knowing files by their content, whatever they are called."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from engine.audio.decoding import UnreadableAudioError
from engine.parallel import in_batches
from engine.progress import Progress
from engine.study.recordings import Recording
from engine.study.store.audio_files import checksum_of
from engine.workflows.listening.cluster import spread

_FILES_A_BATCH = 64


class Content(NamedTuple):
    checksum: bytes = b""
    """SHA-256."""
    unreadable: str = ""
    """Why there is none."""


def file_checksums(recordings: Sequence[Recording], progress: Progress) -> dict[Path, Content]:
    paths = list(dict.fromkeys(recording.path for recording in recordings))
    batches = in_batches(map(Path.absolute, paths), _FILES_A_BATCH)
    contents: list[Content] = []
    progress("Reading files", 0, len(paths))
    for some in spread(_contents, batches, Path, progress):
        contents += some
        progress("Reading files", len(contents), len(paths))
    return dict(zip(paths, contents, strict=True))


def _contents(paths: Sequence[Path]) -> list[Content]:
    contents = []
    for path in paths:
        try:
            contents.append(Content(bytes.fromhex(checksum_of(path))))
        except UnreadableAudioError as error:
            contents.append(Content(unreadable=error.cause))
    return contents
