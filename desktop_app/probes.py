"""The doctor's checks of sound and of Qt. It runs each in a process that may crash or hang."""

import ctypes
import os
import queue
import sys
from collections.abc import Iterator
from importlib.metadata import version
from pathlib import Path
from typing import TYPE_CHECKING

from engine.errors import VoxlensError
from engine.phrases import listed
from engine.workflows.doctor.results import Check, on_this_system, reinstall

if TYPE_CHECKING:
    from desktop_app.devices.inputs import InputDevice

_LISTEN_S = 1.0
_PLATFORM = on_this_system(linux="offscreen", windows="windows;offscreen", macos="cocoa;offscreen")
_PERMISSION = on_this_system(
    linux="Unmute it, and raise its volume, in the system's sound settings.",
    windows="In Settings, under Privacy & security, Microphone, let desktop apps use it. Check "
    "that it is not muted.",
    macos="In System Settings, under Privacy & Security, Microphone, allow Voxlens (or Terminal, "
    "for the command). Check that it is not muted.",
)
_QT_PACKAGES = (
    "Install the system's libraries for Qt. On Debian or Ubuntu: sudo apt install libegl1 libgl1 "
    "libfontconfig1 libdbus-1-3 libglib2.0-0 libxkbcommon-x11-0 libx11-xcb1 libxcb-cursor0 "
    "libxcb-icccm4 libxcb-image0 libxcb-keysyms1 libxcb-randr0 libxcb-render-util0 libxcb-shape0 "
    "libxcb-xkb1"
)


def check_microphone() -> Iterator[Check]:
    try:
        import sounddevice
    except (ImportError, OSError) as error:
        remedy = reinstall("sounddevice")
        if sys.platform == "linux" and isinstance(error, OSError):
            remedy = "Install PortAudio. On Debian or Ubuntu: sudo apt install libportaudio2"
        yield Check("PortAudio", "problem", f"It does not load: {error}.", remedy)
        return
    from desktop_app.devices.portaudio import find_microphones

    release = sounddevice.get_portaudio_version()[1].partition(",")[0].removeprefix("PortAudio ")
    yield Check("PortAudio", "ok", f"{release}, with sounddevice {version('sounddevice')}")
    try:
        devices = find_microphones()
    except VoxlensError:
        finding = "None was found. Voxlens can still work on recordings."
        yield Check("Microphone", "note", finding, f"Plug one in. {_PERMISSION}")
        return
    yield Check("Inputs", "ok", listed(device.name for device in devices))
    yield _listen(devices[0])


def _listen(device: "InputDevice") -> Check:
    """Only each block's peak is kept."""
    from desktop_app.devices.portaudio import BLOCK_S, recording_stream

    peaks: queue.SimpleQueue[float] = queue.SimpleQueue()
    with recording_stream(device, lambda block, *_: peaks.put(abs(block).max()), lambda: None):
        heard = any(peaks.get() for _ in range(round(_LISTEN_S / BLOCK_S)))
    if heard:
        return Check(
            "Microphone", "ok", f"Sound arrives from {device.name}, at {device.rate:,} Hz."
        )
    cause = "it is muted" if sys.platform == "linux" else "it is muted, or permission is denied"
    return Check("Microphone", "note", f"{device.name} gives only zeros: {cause}.", _PERMISSION)


def check_qt() -> Iterator[Check]:
    try:
        from PySide6.QtCore import QLibraryInfo, qVersion
        from PySide6.QtGui import QFontDatabase
        from PySide6.QtWidgets import QApplication

        if sys.platform == "linux":
            # Qt would only abort, and the loader names what is missing.
            plugins = Path(QLibraryInfo.path(QLibraryInfo.LibraryPath.PluginsPath))
            ctypes.CDLL(str(plugins / "platforms" / "libqxcb.so"))
    except (ImportError, OSError) as error:
        if sys.platform != "linux" or isinstance(error, ModuleNotFoundError):
            raise
        yield Check("Qt", "problem", f"The window cannot open: {error}.", _QT_PACKAGES)
        return
    # A screen belongs to the session, and IT often checks from one that has none.
    QApplication(["voxlens", "-platform", _PLATFORM])
    yield Check("Qt", "ok", qVersion())
    if sys.platform != "linux":
        return
    if not QFontDatabase.families():
        remedy = "Install one. On Debian or Ubuntu: sudo apt install fonts-dejavu-core"
        yield Check("Fonts", "problem", "There are none, so the window has no text.", remedy)
    if not (os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY")):
        finding = "This session has none, so only the command line works here."
        yield Check("Screen", "note", finding, "Start the window from a desktop session.")
