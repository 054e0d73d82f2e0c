"""The CPU, under a card's name. All the GPU's code runs, half precision too, but no CUDA."""

from contextlib import contextmanager

import pytest
import torch

from engine.encoders import device, device_status
from engine.encoders.graphics_card import DeviceStatus
from engine.encoders.networks import placement

CARD = DeviceStatus(card="Pretend GPU")


@contextmanager
def pretend_gpu(free_mb=8000):
    """A runtime's example takes 10 MB of it."""
    with pytest.MonkeyPatch.context() as patch:
        patch.delenv("VOXLENS_DEVICE", raising=False)
        patch.setattr(device, "GPU", "cpu")
        # A CPU is slow in half precision.
        patch.setattr(placement, "_EXAMPLE", 1600)
        patch.setattr(device_status, "ask_driver", lambda: CARD)
        patch.setattr(device_status, "_faults", [])
        patch.setattr(torch.cuda, "reset_peak_memory_stats", lambda: None)
        patch.setattr(torch.cuda, "memory_allocated", lambda: 500)
        patch.setattr(torch.cuda, "max_memory_allocated", lambda: 510)
        patch.setattr(torch.cuda, "mem_get_info", lambda: (free_mb, 80_000))
        device._try_the_card.cache_clear()
        try:
            yield patch
        finally:
            device._try_the_card.cache_clear()
