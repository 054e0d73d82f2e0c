"""Writing a recording to disk while it is being made."""

import itertools
import threading
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import BinaryIO

from engine.audio.growing_wav import SAMPLE_BYTES, GrowingWav, claim
from engine.audio.samples import Samples
from engine.audio.take_log import STOPPED, Gap, Marker, TakeLog, log_path, write_log
from engine.errors import VoxlensError
from engine.files import make_durable

MOST_FRAMES = (2**32 - 64) // SAMPLE_BYTES
"""A WAV header counts bytes in 32 bits."""
SYNC_S = 0.8


class Take:
    """A new mono 24-bit WAV file in `folder` that is complete after every `write`, and its log.

    One thread writes the sound, and any may add to the log. A thread of the take's own saves the
    log and makes the disk keep both, since that can take long.
    """

    def __init__(
        self,
        folder: Path,
        rate: int,
        name: str | None = None,
        notes: Mapping[str, str] | None = None,
    ) -> None:
        self.rate = rate
        self.log = TakeLog(datetime.now(UTC), rate, notes=dict(notes or {}))
        try:
            self.path, self._file = _create(
                folder, name or f"take {datetime.now():%Y-%m-%d %H.%M.%S}"
            )
        except OSError as error:
            raise VoxlensError(
                f"Cannot save takes in {folder}: {error.strerror}. Choose another folder."
            ) from error
        claim(self._file)
        self._wav = GrowingWav(self._file, rate)
        try:
            with self._writing():
                self._wav.cut(0)
            write_log(self.path, self.log, sync=False)
        except VoxlensError:
            self._file.close()
            self.path.unlink()
            raise
        self._saved: TakeLog | None = None
        self._sync_problem: VoxlensError | None = None
        self._changing, self._saving = threading.Lock(), threading.Lock()
        self._due = threading.Event()
        threading.Thread(target=self._keep_safe, name="take keeper", daemon=True).start()

    @property
    def frames(self) -> int:
        return self._wav.frames

    @property
    def seconds(self) -> float:
        return self.frames / self.rate

    def describe(self, device: Mapping[str, str], started_ago_s: float = 0) -> None:
        """Note what is recording, and how long ago the first sample was heard."""
        started = datetime.now(UTC) - timedelta(seconds=started_ago_s)
        self._change(lambda log: replace(log, started=started, device=dict(device)))

    def mark(self, text: str) -> None:
        self._change(lambda log: replace(log, markers=(*log.markers, Marker(self.frames, text))))

    def add_baseline(self, start_s: float, end_s: float) -> None:
        self._change(lambda log: replace(log, baselines=(*log.baselines, (start_s, end_s))))

    def write(self, samples: Samples) -> None:
        self._check_room(len(samples))
        with self._writing():
            self._wav.append(samples)

    def fill_gap(self, gap: Gap, longest: int | None = None) -> None:
        """Put silence where samples were lost. What that moves beyond frame `longest` goes."""
        if longest is not None:
            gap = Gap(gap.frame, min(gap.frames, longest - gap.frame))
        self._check_room(gap.frames)
        with self._writing():
            self._wav.insert_silence(gap.frame, gap.frames)
            if longest is not None and self.frames > longest:
                self._wav.cut(longest)
        self._change(lambda log: log.with_gap(gap))

    def close(self, ended: str = STOPPED) -> None:
        """After a fault the system syncs in its own time, so that the news is not late."""
        if self._file.closed:
            return
        self._change(lambda log: replace(log, ended=ended or "failed"))
        with self._saving, self._file:
            self._save(sync=ended == STOPPED)

    def _change(self, changed: Callable[[TakeLog], TakeLog]) -> None:
        with self._changing:
            self.log = changed(self.log)
        self._due.set()
        if self.log.ended:
            # A reading that was on its way can still bring a baseline.
            with self._saving, suppress(VoxlensError):
                if self._file.closed and self.path.exists():
                    write_log(self.path, self.log, sync=False)

    def _keep_safe(self) -> None:
        while not self.log.ended:
            self._due.wait(SYNC_S)
            self._due.clear()
            with self._saving:
                try:
                    if not self.log.ended:
                        self._save()
                except VoxlensError as error:
                    self._sync_problem = error

    def _save(self, sync: bool = True) -> None:
        if sync:
            with self._writing():
                make_durable(self._file)
        if (log := self.log) is not self._saved:
            # The sound matters more than its log, which is tried again at the next turn.
            with suppress(VoxlensError):
                write_log(self.path, log, sync)
                self._saved = log

    def _check_room(self, frames: int) -> None:
        if self._sync_problem:
            raise self._sync_problem
        if self.frames + frames > MOST_FRAMES:
            raise VoxlensError(
                f"{self.path.name} is as long as a WAV file can be. Start a new take."
            )

    @contextmanager
    def _writing(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise VoxlensError(
                f"Cannot write to {self.path}: {error.strerror}. "
                "Free some space or choose another folder, then start a new take."
            ) from error


def _create(folder: Path, name: str) -> tuple[Path, BinaryIO]:
    folder.mkdir(parents=True, exist_ok=True)
    path, numbers = folder / f"{name}.wav", itertools.count(2)
    while True:
        if not log_path(path).exists():
            with suppress(FileExistsError):
                return path, path.open("x+b", buffering=0)
        path = folder / f"{name} ({next(numbers)}).wav"
