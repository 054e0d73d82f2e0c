"""The calm stretch of each recording, in seconds, where one was recorded or marked."""

from contextlib import suppress
from pathlib import Path

from engine.audio.take_log import read_log
from engine.errors import VoxlensError

Stretch = tuple[float, float]


class Baselines:
    """A marked one lasts until the window closes. A recorded one is in its take's log."""

    def __init__(self) -> None:
        self._marked: dict[Path, Stretch] = {}

    def __setitem__(self, recording: Path, stretch: Stretch) -> None:
        self._marked[recording] = stretch

    def get(self, recording: Path) -> Stretch | None:
        if recording not in self._marked:
            # With a damaged log the recording still opens, and asks for a baseline.
            with suppress(VoxlensError):
                if (log := read_log(recording)) and log.baselines:
                    self._marked[recording] = log.baselines[-1]
        return self._marked.get(recording)
