"""What PulseAudio, or PipeWire in its place, knows and PortAudio does not.

To PortAudio the whole server is one device, with a made-up rate. And when a microphone goes, the
server feeds the stream from another without a word.
"""

import os
import re
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

DOORS = ("pulse", "pipewire", "default")
"""PortAudio's devices that lead to the server, the surest first."""
PATIENCE_S = 2
_NO_SOURCE = 2**32 - 1
_SOURCE_VARIABLES = ("PULSE_SOURCE", "PIPEWIRE_NODE")


@dataclass(frozen=True)
class ServerSource:
    number: int
    name: str
    description: str
    rate: int
    channels: int
    volume: str

    @property
    def is_loudspeaker(self) -> bool:
        return self.name.endswith(".monitor")


def sources() -> list[ServerSource]:
    """Empty where there is no server, or no `pactl` to ask it with."""
    found = []
    for number, text in _entries("sources"):
        if form := re.search(r"(\d+)ch (\d+)Hz", _field(text, "Sample Specification")):
            name, volume = _field(text, "Name"), re.search(r"\d+%", _field(text, "Volume"))
            words, rate, channels = _field(text, "Description") or name, int(form[2]), int(form[1])
            found.append(
                ServerSource(number, name, words, rate, channels, volume[0] if volume else "")
            )
    return found


def default_source() -> str:
    return _field(_ask("info"), "Default Source")


def our_streams() -> list[int]:
    """The numbers of this program's recording streams."""
    # Under PipeWire only the client is sure to name its process, and not the stream.
    ours = f'application.process.id = "{os.getpid()}"'
    clients = {str(number) for number, text in _entries("clients") if ours in text}
    return [
        number for number, text in _entries("source-outputs") if _field(text, "Client") in clients
    ]


def source_of(stream: int) -> int | None:
    """The number of the source that feeds it. None while there is none."""
    source = _field(dict(_entries("source-outputs")).get(stream, ""), "Source")
    return int(source) if source.isdigit() and int(source) != _NO_SOURCE else None


@contextmanager
def preferring(source: str) -> Iterator[None]:
    """Streams opened meanwhile record from `source`, if one is named."""
    before = {name: os.environ.get(name) for name in _SOURCE_VARIABLES if source}
    os.environ.update(dict.fromkeys(before, source))
    try:
        yield
    finally:
        for name, value in before.items():
            if value is None:
                del os.environ[name]
            else:
                os.environ[name] = value


def _entries(kind: str) -> list[tuple[int, str]]:
    parts = re.split(r"^\S.* #(\d+)$", _ask("list", kind), flags=re.MULTILINE)
    return [(int(number), text) for number, text in zip(parts[1::2], parts[2::2], strict=True)]


def _field(text: str, name: str) -> str:
    found = re.search(rf"^\t?{name}: (.*)$", text, flags=re.MULTILINE)
    return found[1] if found else ""


def _ask(*question: str) -> str:
    if sys.platform != "linux":
        return ""
    try:
        return subprocess.run(
            ["pactl", *question],
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            timeout=PATIENCE_S,
            env={**os.environ, "LC_ALL": "C.UTF-8", "LANGUAGE": "C"},
        ).stdout
    except (OSError, subprocess.TimeoutExpired):
        return ""
