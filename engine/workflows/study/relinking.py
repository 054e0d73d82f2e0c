"""Finding a study's missing audio again, by its content."""

from collections import defaultdict
from contextlib import suppress
from pathlib import Path

from engine.audio.decoding import UnreadableAudioError
from engine.errors import VoxlensError
from engine.files import PathLike
from engine.progress import Progress, ignore_progress
from engine.study.store.audio_files import checksum_of
from engine.study.store.recordings import StudyRecording
from engine.study.store.study import Study


def missing_audio(study: Study) -> list[StudyRecording]:
    """The recordings whose file is gone, or is no longer the size that it was."""
    return [
        each for each in study.recordings.all() if _size(study.recordings.path(each)) != each.size
    ]


def find_missing_audio(study: Study, folder: PathLike, progress: Progress = ignore_progress) -> int:
    """Look below `folder`, whatever the files are now called. Gives how many were found."""
    if not Path(folder).is_dir():
        raise VoxlensError(f"{folder}: There is no such folder. Check its path.")
    wanted = defaultdict(list)
    for recording in (missing := missing_audio(study)):
        wanted[recording.checksum].append(recording)
    sizes, found = {each.size for each in missing}, 0
    for path in Path(folder).rglob("*"):
        if not wanted:
            break
        progress("Looking for the missing audio", found, len(missing))
        with suppress(UnreadableAudioError):
            for recording in wanted.pop(checksum_of(path), []) if _size(path) in sizes else ():
                if recording.linked:
                    study.recordings.set_location(recording.id, path)
                else:
                    study.audio.settle(study.audio.receive(path, link=False).checksum)
                found += 1
    return found


def _size(path: Path) -> int | None:
    try:
        return path.stat().st_size if path.is_file() else None
    except OSError:
        return None
