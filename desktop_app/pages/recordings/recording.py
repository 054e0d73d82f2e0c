"""An open recording: a loose file, or one of the study's."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from engine.audio.decoding import UnreadableAudioError
from engine.audio.ranges import AudioRanges
from engine.progress import Progress

if TYPE_CHECKING:
    from engine.study.store.recordings import StudyRecording
    from engine.study.store.study import Study

LONG_S = 600
"""Beyond this, nothing is analysed unasked, and the overview is worth keeping on disk."""


@dataclass(frozen=True)
class Readers:
    """Two, so that drawing never keeps the loudspeaker waiting."""

    drawing: AudioRanges
    playing: AudioRanges

    def close(self) -> None:
        self.drawing.close()
        self.playing.close()


@dataclass(frozen=True)
class Recording:
    path: Path
    seconds: float
    rate: int
    readers: Readers | None
    """None where a study's audio cannot be read, and `problem` says why."""
    entry: StudyRecording | None = None
    problem: str = ""

    @property
    def name(self) -> str:
        return self.entry.name if self.entry else self.path.name


def load_file(path: Path, progress: Progress) -> Recording:
    return _load(path, None)


def load_from_study(study: Study, number: int, progress: Progress) -> Recording:
    entry = study.recordings.get(number)
    path = study.recordings.path(entry)
    try:
        return _load(path, entry)
    except UnreadableAudioError as error:
        problem = str(error) if path.exists() else f"It is no longer at {path}."
        return Recording(path, entry.duration, entry.rate, None, entry, problem)


def add_to_study(study: Study, path: Path, progress: Progress) -> Recording:
    return load_from_study(study, study.recordings.add(path, path.stem), progress)


def recording_order(study: Study, progress: Progress) -> list[int]:
    return [each.id for each in study.recordings.all()]


def _load(path: Path, entry: StudyRecording | None) -> Recording:
    audio = AudioRanges(path, to_show=True)
    readers = Readers(audio, AudioRanges(path, to_show=True))
    return Recording(path, len(audio) / audio.rate, audio.rate, readers, entry)
