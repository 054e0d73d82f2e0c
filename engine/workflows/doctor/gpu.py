"""Whether there is a GPU, and whether this build of Voxlens can use it."""

from collections.abc import Iterator

from engine.encoders.device_status import asked_device, device_status
from engine.encoders.graphics_card import ask_driver
from engine.locations import came_with_installer
from engine.workflows.doctor.probing import Probe
from engine.workflows.doctor.results import Check, on_this_system

_NAME = "GPU"
_DRIVER = on_this_system(
    linux="If the computer has an NVIDIA card, install its driver (on Ubuntu: sudo ubuntu-drivers "
    "install) and restart.",
    windows="If the computer has an NVIDIA card, install its driver from nvidia.com and restart.",
    macos="",
)
GPU_PROBE = Probe(
    _NAME, f"{__name__}:check_gpu", f"Set VOXLENS_DEVICE=cpu. {_DRIVER}".strip(), severity="note"
)


def check_gpu() -> Iterator[Check]:
    if asked_device() == "cpu":
        yield Check(_NAME, "note", "VOXLENS_DEVICE=cpu keeps all work on the CPU.")
        return
    driver = ask_driver()
    if driver.fault:
        yield Check(_NAME, "note", f"{driver.fault} Voxlens uses the CPU.", driver.detail)
        return
    import torch

    from engine.encoders.device import best_device

    build = f"built for CUDA {torch.version.cuda}" if torch.version.cuda else "built for the CPU"
    if not driver.card:
        finding = f"No NVIDIA GPU was found, so Voxlens uses the CPU. Its torch is {build}."
        yield Check(_NAME, "note", finding, _DRIVER)
    elif not torch.version.cuda:
        remedy = (
            "Install the GPU variant of Voxlens."
            if came_with_installer()
            else "Install a CUDA build of torch, as pytorch.org describes."
        )
        yield Check(_NAME, "note", f"{driver.card} is not used: torch is {build}.", remedy)
    elif best_device() == "cuda":
        yield Check(_NAME, "ok", f"{driver.card} computes. torch is {build}.")
    else:
        status = device_status()
        yield Check(_NAME, "note", f"{driver.card}: {status.fault}", status.detail)
