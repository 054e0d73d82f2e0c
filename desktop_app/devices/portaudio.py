"""The only door to PortAudio. Any call here can block, so none is for the GUI thread."""

import ctypes
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from typing import Any

from desktop_app.devices import sound_server
from desktop_app.devices.inputs import WASAPI, InputDevice, worth_offering
from engine.errors import VoxlensError

BLOCK_S = 0.02
BUFFER_S = 0.2
"""How long the program may be held up before a recording device has to drop samples."""
MOST_CHANNELS = 2
PATIENCE_S = 5
_COM_MULTITHREADED = 0

# PortAudio is not safe to start, or to open and close streams in, from two threads at once.
_turn = threading.RLock()
_stream_closed = threading.Condition(_turn)
_streams: list[Any] = []


def find_microphones() -> list[InputDevice]:
    """Those plugged in now, the system's default first."""
    with _library() as sounddevice:
        _look_again(sounddevice, PATIENCE_S)
        hosts = sounddevice.query_hostapis()
        found = [
            InputDevice(
                device["index"],
                device["name"],
                round(device["default_samplerate"]),
                min(device["max_input_channels"], MOST_CHANNELS),
                hosts[device["hostapi"]]["name"],
            )
            for device in sounddevice.query_devices()
            if device["max_input_channels"]
        ]
    if not found:
        raise VoxlensError(
            "No microphone was found. Plug one in, check that the system lets programs use it, "
            "and look again."
        )
    defaults = {host["name"]: host["default_input_device"] for host in hosts}
    return worth_offering(found, defaults)


def _look_again(sounddevice: Any, patience_s: float) -> None:
    # PortAudio lists devices only as it starts, and restarting pulls streams from under their
    # threads. sounddevice has no public way to do it.
    if _stream_closed.wait_for(lambda: not _streams, patience_s):
        if sounddevice._initialized:
            sounddevice._terminate()
        sounddevice._initialize()


def output_rate(wanted: int) -> int:
    """`wanted` if the loudspeaker can play at that rate, and otherwise its own."""
    with _library() as sounddevice:
        if not sounddevice._initialized or sounddevice.default.device[1] < 0:
            _look_again(sounddevice, 0)
        try:
            sounddevice.check_output_settings(samplerate=wanted, channels=1)
        except sounddevice.PortAudioError:
            return round(sounddevice.query_devices(kind="output")["default_samplerate"])
    return wanted


def recording_stream(
    device: InputDevice, on_block: Callable[..., None], on_end: Callable[[], None]
) -> AbstractContextManager[Any]:
    with _library() as sounddevice:
        # WASAPI otherwise refuses two channels of an array that has more.
        extra = sounddevice.WasapiSettings(auto_convert=True) if device.host == WASAPI else None
    return running_stream(
        "InputStream",
        device.rate,
        device.channels,
        device.source,
        device=device.index,
        latency=BUFFER_S,
        extra_settings=extra,
        callback=on_block,
        finished_callback=on_end,
    )


@contextmanager
def running_stream(
    kind: str, rate: int, channels: int = 1, source: str = "", **options: Any
) -> Iterator[Any]:
    """A started `InputStream` or `OutputStream` of sounddevice's."""
    with _library() as sounddevice, sound_server.preferring(source):
        _ask_for_periods(sounddevice, round(options["latency"] / BLOCK_S) + 1)
        stream = getattr(sounddevice, kind)(
            samplerate=rate,
            blocksize=round(rate * BLOCK_S),
            channels=channels,
            dtype="float32",
            **options,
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


def _ask_for_periods(sounddevice: Any, periods: int) -> None:
    """ALSA hands its buffer over in four parts unless told, so a safe buffer would be slow."""
    with suppress(AttributeError, OSError):  # Other systems have no such call.
        ctypes.CDLL(sounddevice._libname).PaAlsa_SetNumPeriods(periods)


@contextmanager
def _library() -> Iterator[Any]:
    if not _turn.acquire(timeout=PATIENCE_S):
        raise VoxlensError(
            "The computer's sound system is not answering. Plug the device in again, or restart "
            "Voxlens."
        )
    try:
        _join_com()
        sounddevice = _import_sounddevice()
        try:
            yield sounddevice
        except sounddevice.PortAudioError as error:
            raise _unusable(error) from error
    finally:
        _turn.release()


def _join_com() -> None:
    """WASAPI needs COM on each thread that uses it. PortAudio sees only to the one it starts on."""
    if sys.platform == "win32":
        ole32 = ctypes.windll.ole32
        ole32.CoInitializeEx(None, _COM_MULTITHREADED)
        # The devices are listed on a thread that ends, and must outlive it.
        ole32.CoIncrementMTAUsage(ctypes.byref(ctypes.c_void_p()))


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
        f"The sound device cannot be used ({error.args[0]}). Check that it is plugged in, that the "
        "system lets programs use it and that no other program holds it, and try again."
    )
