"""Whether this process may use the GPU, and telling the user when it no longer can.

The window imports this as it starts, so it needs nothing heavy.
"""

import logging
import os
import threading
from collections.abc import Callable

from engine.encoders.graphics_card import DeviceStatus, ask_driver
from engine.errors import VoxlensError

Watcher = Callable[[DeviceStatus], None]

watchers: list[Watcher] = []
"""Called, on any thread, when work starts on the GPU or gives it up."""
_faults: list[DeviceStatus] = []
_giving_up = threading.Lock()


def asked_device() -> str:
    """cpu, cuda or auto."""
    asked = os.environ.get("VOXLENS_DEVICE", "").strip().lower() or "auto"
    if asked not in ("auto", "cpu", "cuda", "gpu"):
        raise VoxlensError(f"VOXLENS_DEVICE is {asked!r}. Set it to auto, cpu or cuda.")
    return asked.replace("gpu", "cuda")


def device_status() -> DeviceStatus:
    if (asked := asked_device()) == "cpu":
        return DeviceStatus()
    if not _faults:
        found = ask_driver()
        if found.card or not (found.fault or asked == "cuda"):
            return found
        give_up_gpu(
            found.fault or "No GPU was found.", found.detail or "VOXLENS_DEVICE asks for one."
        )
    return _faults[0]


def give_up_gpu(fault: str, detail: str) -> None:
    """Until the process ends, since CUDA does not recover from most errors. It is said once."""
    with _giving_up:
        if _faults:
            return
        _faults.append(status := DeviceStatus(fault=fault, detail=detail))
    logging.getLogger("voxlens").warning(status.notice)
    announce(status)


def announce(status: DeviceStatus) -> None:
    for watcher in watchers.copy():
        watcher(status)
