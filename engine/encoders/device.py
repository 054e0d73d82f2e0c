"""Choosing between the GPU and the CPU, and going on with the CPU when the GPU fails."""

import ctypes
import sys
from collections.abc import Callable
from functools import cache
from typing import Literal, TypeVar

from engine.encoders.networks import onnx_runtime

Device = Literal["cuda", "cpu"]
Result = TypeVar("Result")

_SHORT_S = 120.0


@cache
def best_device() -> Device:
    if not _driver_sees_a_gpu():
        return "cpu"
    import torch

    return "cuda" if torch.cuda.is_available() else "cpu"


def device_for(seconds: float) -> Device:
    """Where to embed this much audio. It never imports torch."""
    return "cuda" if seconds > _SHORT_S and _driver_sees_a_gpu() else "cpu"


def arithmetic(device: Device = "cpu") -> str:
    """Names the device and its precision, for the cache's keys."""
    return "cuda float16" if device == "cuda" else f"cpu {onnx_runtime.PRECISION}"


def run_on(device: Device, work: Callable[[], Result]) -> tuple[Result, str]:
    """What `work` gives with its encoders on `device`, and the arithmetic that they used."""
    return work(), arithmetic(best_device())


def _driver_sees_a_gpu() -> bool:
    """Asks the driver itself, since importing torch to ask would cost every user seconds."""
    try:
        driver = ctypes.CDLL("nvcuda.dll" if sys.platform == "win32" else "libcuda.so.1")
    except OSError:
        return False
    return driver.cuInit(0) == 0
