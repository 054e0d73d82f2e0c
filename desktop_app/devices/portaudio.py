"""The only door to PortAudio. Any call here can block, so none is for the GUI thread."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from engine.errors import VoxlensError

BLOCK_S = 0.02
PATIENCE_S = 5

# PortAudio is not safe to start, or to open and close streams in, from two threads at once.
_turn = threading.RLock()
_stream_closed = threading.Condition(_turn)
_streams: list[Any] = []


@dataclass(frozen=True)
class InputDevice:
    index: int
    name: str
    rate: int


def find_microphones() -> list[InputDevice]:
    """Those plugged in now, the system's default first."""
    with _library() as sounddevice:
        # PortAudio lists devices only as it starts, and restarting pulls streams from under
        # their threads. sounddevice has no public way to do it.
        if _stream_closed.wait_for(lambda: not _streams, PATIENCE_S):
            if sounddevice._initialized:
                sounddevice._terminate()
            sounddevice._initialize()
        default, host = sounddevice.default.device[0], sounddevice.default.hostapi
        # Windows lists each device once for every host API.
        found = [
            InputDevice(device["index"], device["name"], round(device["default_samplerate"]))
            for device in sounddevice.query_devices()
            if device["max_input_channels"] and (default < 0 or device["hostapi"] == host)
        ]
    if not found:
        raise VoxlensError(
            "No microphone was found. Plug one in, check that the system lets programs use it, "
            "and look again."
        )
    return sorted(found, key=lambda device: device.index != default)


def output_rate(wanted: int) -> int:
    """`wanted` if the loudspeaker can play at that rate, and otherwise its own."""
    with _library() as sounddevice:
        try:
            sounddevice.check_output_settings(samplerate=wanted, channels=1)
        except sounddevice.PortAudioError:
            return round(sounddevice.query_devices(kind="output")["default_samplerate"])
    return wanted


@contextmanager
def running_stream(kind: str, rate: int, **options: Any) -> Iterator[Any]:
    """A started mono `InputStream` or `OutputStream` of sounddevice's."""
    with _library() as sounddevice:
        stream = getattr(sounddevice, kind)(
            samplerate=rate, blocksize=round(rate * BLOCK_S), channels=1, dtype="float32", **options
        )
        _streams.append(stream)
    try:
        stream.start()
        yield stream
    except sounddevice.PortAudioError as error:
        raise _unusable(error) from error
    finally:
        # This hangs on a frozen device, so it must not hold up the others.
        stream.abort()
        with _turn:
            stream.close()
            _streams.remove(stream)
            _stream_closed.notify_all()


@contextmanager
def _library() -> Iterator[Any]:
    if not _turn.acquire(timeout=PATIENCE_S):
        raise VoxlensError(
            "The computer's sound system is not answering. Plug the device in again, or restart "
            "Voxlens."
        )
    try:
        sounddevice = _import_sounddevice()
        try:
            yield sounddevice
        except sounddevice.PortAudioError as error:
            raise _unusable(error) from error
    finally:
        _turn.release()


def _import_sounddevice() -> Any:
    try:
        import sounddevice
    except Exception as error:  # OSError with no library, its own error if that cannot start.
        raise VoxlensError(
            f"Voxlens cannot record or play sound: {error}. Install PortAudio (on Debian or "
            "Ubuntu, the package libportaudio2), and try again."
        ) from error
    return sounddevice


def _unusable(error: Exception) -> VoxlensError:
    return VoxlensError(
        f"The sound device cannot be used ({error.args[0]}). Check that it is plugged in and that "
        "no other program holds it, and try again."
    )
