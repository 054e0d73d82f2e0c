"""Choosing between the GPU and the CPU."""

import ctypes
import sys
from functools import cache
from typing import Literal


@cache
def best_device() -> Literal["cuda", "cpu"]:
    if not _driver_sees_a_gpu():
        return "cpu"
    import torch

    return "cuda" if torch.cuda.is_available() else "cpu"


def _driver_sees_a_gpu() -> bool:
    """Asks the driver itself, since importing torch to ask would cost every user seconds."""
    try:
        driver = ctypes.CDLL("nvcuda.dll" if sys.platform == "win32" else "libcuda.so.1")
    except OSError:
        return False
    return driver.cuInit(0) == 0
