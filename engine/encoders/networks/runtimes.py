"""Running one torch definition of a network: as it is on a GPU, as an ONNX graph on the CPU."""

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Protocol

import numpy as np
from numpy.typing import NDArray

if TYPE_CHECKING:
    import torch

Inputs = dict[str, NDArray[np.float32]]
"""By the names of `forward`'s arguments. Each is (clips, time)."""


class Runtime(Protocol):
    padding_s: float
    """Clips are padded to a multiple of this, so that more of them share a batch."""
    batch_s: float

    def run(self, batches: Iterable[Inputs]) -> Iterator[NDArray[np.float32]]: ...


class TorchRuntime:
    padding_s = 0.5
    batch_s = 120.0

    def __init__(self, network: "torch.nn.Module", device: str) -> None:
        self._network = network.to(device)
        self._device = device

    def run(self, batches: Iterable[Inputs]) -> Iterator[NDArray[np.float32]]:
        import torch

        for inputs in batches:
            # cuDNN's default, TF32, keeps too few digits for a spectrum's quiet bands.
            with torch.inference_mode(), torch.backends.cudnn.flags(enabled=True, allow_tf32=False):
                tensors = {name: torch.from_numpy(x).to(self._device) for name, x in inputs.items()}
                output = self._network(**tensors).cpu().numpy()
            yield output
