"""What runs a network over batches of clips, and the plainest of them: torch on the CPU."""

from collections.abc import Callable, Iterable, Iterator
from typing import TYPE_CHECKING, Any, Protocol

import numpy as np
from numpy.typing import NDArray

if TYPE_CHECKING:
    import torch

Inputs = dict[str, NDArray[np.float32]]
"""By the names of a step's arguments. Each has a row a clip, and time last."""
Zeros = Callable[[tuple[int, ...]], NDArray[np.float32]]
Step = Callable[..., Any]
"""Given the network and a batch's inputs, it gives a row a clip. It runs where the network does,
so it must suit both numpy's arrays and torch's tensors."""


def whole(network: Callable[..., Any], **inputs: Any) -> Any:
    return network(**inputs)


def plain_zeros(shape: tuple[int, ...]) -> NDArray[np.float32]:
    return np.zeros(shape, dtype=np.float32)


class Runtime(Protocol):
    padding_s: float
    """Clips are padded to a multiple of this, so that more of them share a batch."""
    batch_s: float

    def zeros(self, shape: tuple[int, ...]) -> NDArray[np.float32]:
        """For inputs, in the memory that this runtime reads fastest."""
        return plain_zeros(shape)

    def run(
        self, batches: Iterable[Inputs], step: Step = whole
    ) -> Iterator[NDArray[np.float32]]: ...


class TorchRuntime(Runtime):
    padding_s = 0.0
    batch_s = 10.0

    def __init__(self, network: "torch.nn.Module") -> None:
        self._network = network

    def run(self, batches: Iterable[Inputs], step: Step = whole) -> Iterator[NDArray[np.float32]]:
        import torch

        for inputs in batches:
            with torch.inference_mode():
                tensors = {name: torch.from_numpy(each) for name, each in inputs.items()}
                output = step(self._network, **tensors)
            yield output.numpy()
