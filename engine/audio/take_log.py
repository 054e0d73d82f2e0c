"""What is known of a take besides its sound, kept as JSON beside it."""

import json
from dataclasses import asdict, astuple, dataclass, field, replace
from datetime import UTC, datetime
from itertools import chain
from pathlib import Path
from typing import Any, Self

from engine.errors import VoxlensError
from engine.files import make_durable, replacing
from engine.limits import LARGEST_TAKE_LOG, LONGEST_RECORDING_S

FORMAT = 1
LOG_SUFFIX = ".take.json"
STOPPED = "stopped"
RECOVERED = "recovered after Voxlens ended unexpectedly"
_DAMAGE = (OSError, ValueError, KeyError, TypeError, AttributeError, OverflowError, RecursionError)


@dataclass(frozen=True)
class Gap:
    """Samples that the device lost, for which the take has silence so that its time stays true."""

    frame: int
    frames: int
    """0 where the device reported a loss that was too short to measure."""


@dataclass(frozen=True)
class Marker:
    frame: int
    text: str


@dataclass(frozen=True)
class TakeLog:
    started: datetime
    """When the first sample was heard, in UTC."""
    rate: int
    device: dict[str, str] = field(default_factory=dict)
    gaps: tuple[Gap, ...] = ()
    markers: tuple[Marker, ...] = ()
    baselines: tuple[tuple[float, float], ...] = ()
    """The stretches that were recorded as a calm baseline, in seconds."""
    notes: dict[str, str] = field(default_factory=dict)
    ended: str = ""
    """STOPPED, RECOVERED or the fault that ended it. Empty while recording, and after a crash."""

    @property
    def lost_s(self) -> float:
        return sum(gap.frames for gap in self.gaps) / self.rate

    def with_gap(self, gap: Gap) -> Self:
        """Whatever was noted after the gap's place moves with the sound."""

        def moved(frame: int) -> int:
            return frame + gap.frames if frame > gap.frame else frame

        def moved_s(seconds: float) -> float:
            return seconds + gap.frames / self.rate if seconds * self.rate > gap.frame else seconds

        return replace(
            self,
            gaps=(*self.gaps, gap),
            markers=tuple(Marker(moved(each.frame), each.text) for each in self.markers),
            baselines=tuple((moved_s(start), moved_s(end)) for start, end in self.baselines),
        )


def log_path(wav: Path) -> Path:
    return wav.with_suffix(LOG_SUFFIX)


def write_log(wav: Path, log: TakeLog, sync: bool = True) -> None:
    fields = {"format": FORMAT, **asdict(log), "started": log.started.isoformat()}
    with replacing(log_path(wav)) as draft, draft.open("w", encoding="utf-8") as file:
        json.dump(fields, file, indent=1)
        if sync:
            file.flush()
            make_durable(file)


def read_log(wav: Path) -> TakeLog | None:
    """None for a recording that has no log."""
    path = log_path(wav)
    if wav.suffix.lower() != ".wav" or not path.is_file():
        return None
    try:
        if path.stat().st_size > LARGEST_TAKE_LOG:
            raise ValueError(f"it is over {LARGEST_TAKE_LOG // 10**6} MB")
        fields = json.loads(path.read_bytes())
        if fields["format"] > FORMAT:
            raise VoxlensError(f"{path} was written by a newer Voxlens. Update Voxlens to read it.")
        return _within_a_recording(_log_from(fields))
    except _DAMAGE as error:
        raise VoxlensError(
            f"Cannot read the take's log {path}: {error}. The sound does not depend on it: "
            "restore the log from a backup, or move it away."
        ) from error


def _log_from(fields: dict[str, Any]) -> TakeLog:
    if int(fields["rate"]) <= 0:
        raise ValueError("its rate is not above 0")
    return TakeLog(
        datetime.fromisoformat(fields["started"]).astimezone(UTC),
        int(fields["rate"]),
        {name: str(value) for name, value in fields["device"].items()},
        tuple(Gap(int(each["frame"]), int(each["frames"])) for each in fields["gaps"]),
        tuple(Marker(int(each["frame"]), str(each["text"])) for each in fields["markers"]),
        tuple((float(start), float(end)) for start, end in fields["baselines"]),
        {name: str(value) for name, value in fields["notes"].items()},
        str(fields["ended"]),
    )


def _within_a_recording(log: TakeLog) -> TakeLog:
    frames = [*(each.frame for each in log.markers), *(n for gap in log.gaps for n in astuple(gap))]
    times = [*(frame / log.rate for frame in frames), *chain(*log.baselines)]
    if not all(abs(time) <= LONGEST_RECORDING_S for time in times):
        raise ValueError("it has a time that no recording has")
    return log
