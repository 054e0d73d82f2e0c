"""Reading a whole recording once for its outline, which a study then keeps for a long one."""

from collections.abc import Callable
from contextlib import closing, suppress

from desktop_app.pages.recordings.recording import LONG_S, Recording
from engine.audio.display import COARSE_BUCKET, FINE_BUCKET, Outline
from engine.audio.ranges import AudioRanges
from engine.errors import VoxlensError
from engine.progress import Progress
from engine.study.cache import cache_key, forget, open_cache
from engine.study.store.study import Study

BLOCK = 256 * COARSE_BUCKET


def fill_outline(
    outline: Outline,
    recording: Recording,
    study: Study | None,
    go_on: Callable[[], bool],
    progress: Progress,
) -> None:
    entry = recording.entry
    if not (study and study.writable and entry and recording.seconds > LONG_S):
        _read(outline, recording, go_on, progress)
        return
    # A linked file can be changed behind the study's back.
    version = recording.path.stat().st_mtime_ns if entry.linked else 0
    key = cache_key(entry.checksum, "outline", FINE_BUCKET, version, recording.channel)
    # A cache that cannot be used costs only time.
    with suppress(VoxlensError), open_cache(study.audio.cache) as cache:
        if kept := cache.get(key):
            outline.restore(kept)
            return
    if _read(outline, recording, go_on, progress):
        with suppress(VoxlensError):
            with open_cache(study.audio.cache) as cache:
                cache.put({key: outline.arrays()})
            if not study.recordings.with_checksum(entry.checksum):  # Withdrawn meanwhile.
                forget(study.audio.cache, [bytes.fromhex(entry.checksum)])


def _read(
    outline: Outline, recording: Recording, go_on: Callable[[], bool], progress: Progress
) -> bool:
    with closing(AudioRanges(recording.path, recording.channel, to_show=True)) as audio:
        for first in range(0, len(audio), BLOCK):
            if not go_on():
                return False
            outline.put(first, audio[first : first + BLOCK])
            progress("Reading", first, len(audio))
    return True
