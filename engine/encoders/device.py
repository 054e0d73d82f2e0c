"""Choosing between the GPU and the CPU, and going on with the CPU when the GPU fails."""

import warnings
from collections.abc import Callable
from contextvars import ContextVar
from dataclasses import dataclass
from functools import cache
from typing import TYPE_CHECKING, Literal, TypeVar

from engine.encoders.device_status import announce, asked_device, device_status, give_up_gpu
from engine.encoders.networks import onnx_runtime

if TYPE_CHECKING:
    import torch

Device = Literal["cuda", "cpu"]
Result = TypeVar("Result")

GPU = "cuda"
"""torch's name for it."""
_SHORT_S = 300.0
"""With most encoders the CPU is done with this much before torch and CUDA have started."""


@dataclass
class _Offer:
    taken: bool = False


_offer: ContextVar[_Offer | None] = ContextVar("the offer of the GPU", default=None)


def best_device() -> Device:
    """For work that needs torch anyway. Where there is a card, it tries it."""
    if device_status().card:
        _try_the_card()
    return "cuda" if device_status().card else "cpu"


def device_for(seconds: float) -> Device:
    """Where to embed this much audio. It never imports torch, nor wakes the card for little."""
    worth_it = asked_device() == "cuda" or seconds > _SHORT_S
    return "cuda" if worth_it and device_status().card else "cpu"


def arithmetic(device: Device = "cpu") -> str:
    """Names the device and its precision, for the cache's keys and for provenance."""
    return "cuda float16" if device == "cuda" else f"cpu {onnx_runtime.PRECISION}"


def run_on(device: Device, work: Callable[[], Result]) -> tuple[Result, str]:
    """What `work` gives with its encoders on `device`, and the arithmetic that they used.

    If the GPU fails, all of `work` is done again on the CPU, so that no result is of both.
    """
    offer = _Offer()
    before = _offer.set(offer if device == "cuda" else None)
    try:
        return work(), arithmetic("cuda" if offer.taken else "cpu")
    except RuntimeError as error:  # As is every error of CUDA, cuDNN, cuBLAS and cuFFT.
        if not offer.taken:
            raise
        _give_up(error, "The GPU failed.", "If it happens again, set VOXLENS_DEVICE=cpu.")
    finally:
        _offer.reset(before)
    return run_on("cpu", work)


def take_gpu() -> "torch.device | None":
    """For an encoder: the GPU, if it works and `run_on` offers it to this thread."""
    if (offer := _offer.get()) is None or best_device() == "cpu":
        return None
    import torch

    offer.taken = True
    return torch.device(GPU)


def lacks_memory(error: Exception) -> bool:
    """torch's allocator has a class for it, but CUDA and its libraries only say so."""
    return any(
        sign in str(error) for sign in ("out of memory", "ALLOC_FAILED", "ALLOCATION_FAILED")
    )


@cache
def _try_the_card() -> None:
    """By a real product: torch calls a card available that it has no code for."""
    try:
        # Its warnings about old cards and drivers run to a page, and the error says as much.
        with warnings.catch_warnings(action="ignore"):
            import torch

            ones = torch.ones(8, 8, dtype=torch.float16, device=GPU)
            (ones @ ones).cpu()
    except Exception as error:  # A torch without CUDA raises AssertionError, a lost DLL OSError.
        remedy = "Install a torch that suits the card and its driver, or set VOXLENS_DEVICE=cpu."
        _give_up(error, "The installed torch cannot use this GPU.", remedy)
    else:
        announce(device_status())


def _give_up(error: Exception, fault: str, remedy: str) -> None:
    if lacks_memory(error):
        fault, remedy = "The GPU has too little free memory.", "Close other programs that use it."
    # After its first sentence comes advice for programmers.
    gist = str(error).strip().partition("\n")[0].partition(". ")[0].rstrip(".")
    give_up_gpu(fault, f"torch said: {gist or type(error).__name__}. {remedy}")
