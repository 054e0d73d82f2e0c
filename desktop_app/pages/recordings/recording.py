"""An open recording: a loose file, or one of the study's."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from engine.audio.decoding import UnreadableAudioError
from engine.audio.ranges import AudioRanges
from engine.progress import Progress
from engine.study.channel_column import channel_of, set_channel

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
    channels: int = 1
    channel: int | None = None
    """The one that is shown, played and scored, or None for all."""

    @property
    def name(self) -> str:
        return self.entry.name if self.entry else self.path.name


def load_file(path: Path, progress: Progress, channel: int | None = None) -> Recording:
    return _load(path, None, channel)


def load_from_study(study: Study, number: int, progress: Progress) -> Recording:
    entry = study.recordings.get(number)
    path, channel = study.recordings.path(entry), channel_of(entry)
    try:
        return _load(path, entry, channel)
    except UnreadableAudioError as error:
        problem = str(error) if path.exists() else f"It is no longer at {path}."
        return Recording(
            path, entry.duration, entry.rate, None, entry, problem, entry.channels, channel
        )


def add_to_study(study: Study, loose: Recording, progress: Progress) -> Recording:
    """Each channel that is added alone is someone else."""
    person = loose.path.stem + (f" channel {loose.channel}" if loose.channel else "")
    number = study.recordings.add(loose.path, person)
    if loose.channel:
        set_channel(study, number, loose.channel)
    return load_from_study(study, number, progress)


def keep_channel(study: Study, number: int, channel: int | None, progress: Progress) -> None:
    set_channel(study, number, channel)


def recording_order(study: Study, progress: Progress) -> list[int]:
    return [each.id for each in study.recordings.all()]


def _load(path: Path, entry: StudyRecording | None, channel: int | None) -> Recording:
    audio = AudioRanges(path, channel, to_show=True)
    readers = Readers(audio, AudioRanges(path, channel, to_show=True))
    return Recording(
        path, len(audio) / audio.rate, audio.rate, readers, entry, "", audio.channels, channel
    )
