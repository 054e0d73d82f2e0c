"""What NVIDIA's driver says of the GPU. Asking torch would cost every user seconds."""

import ctypes
import sys
from dataclasses import dataclass
from functools import cache

_LIBRARY = "nvcuda.dll" if sys.platform == "win32" else "libcuda.so.1"
# A stub of the driver, and a driver with no card: both are usual on a cluster's login nodes.
_NO_CARD = (34, 100)


@dataclass(frozen=True)
class DeviceStatus:
    """With neither a card nor a fault, there is only the CPU."""

    card: str = ""
    """The name of the GPU that long jobs use."""
    fault: str = ""
    """Why they use none, in a short sentence."""
    detail: str = ""

    @property
    def notice(self) -> str:
        return f"{self.fault} Voxlens goes on with the CPU. {self.detail}" if self.fault else ""


@cache
def ask_driver() -> DeviceStatus:
    """It can take a second, where it has to wake the card."""
    try:
        driver = ctypes.CDLL(_LIBRARY)
    except OSError:
        return DeviceStatus()
    card, name = ctypes.c_int(), ctypes.create_string_buffer(256)
    error = (
        driver.cuInit(0)
        or driver.cuDeviceGet(ctypes.pointer(card), 0)
        or driver.cuDeviceGetName(name, len(name), card)
    )
    if not error:
        return DeviceStatus(card=name.value.decode(errors="replace"))
    if error in _NO_CARD:
        return DeviceStatus()
    return DeviceStatus(
        fault="The GPU's driver does not start.",
        detail=f"It gives CUDA error {error}. Restart the computer, or install the driver again.",
    )
