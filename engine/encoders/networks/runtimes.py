"""Running one torch definition of a network: as it is on a GPU, as an ONNX graph on the CPU."""

import logging
import warnings
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any, Protocol

import numpy as np
from numpy.typing import NDArray

from engine.encoders.sources.drafts import drafting
from engine.onnx_sessions import open_session
from engine.parallel import map_on_cores

if TYPE_CHECKING:
    import torch

Inputs = dict[str, NDArray[np.float32]]
"""By the names of `forward`'s arguments. Each is (clips, time)."""


class Runtime(Protocol):
    padding_s: float
    """Clips are padded to a multiple of this, so that more of them share a batch."""
    batch_s: float

    def run(self, batches: Iterable[Inputs]) -> Iterator[NDArray[np.float32]]: ...


class OnnxRuntime:
    # One clip nearly saturates a core, so padding would only waste time.
    padding_s = 0.0
    batch_s = 6.0

    def __init__(self, graph: Path) -> None:
        self._session = open_session(graph)

    def run(self, batches: Iterable[Inputs]) -> Iterator[NDArray[np.float32]]:
        return map_on_cores(lambda inputs: self._session.run(None, inputs)[0], batches)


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


def export_graph(network: "torch.nn.Module", example: Inputs, graph: Path) -> None:
    """Write `network` as an ONNX graph that takes any number of clips of any length."""
    import torch

    free = torch.export.Dim.DYNAMIC
    tensors: dict[str, Any] = {name: torch.from_numpy(x) for name, x in example.items()}
    # The exporter warns of things that no user can act on, such as a missing torchvision.
    logging.getLogger("torch.onnx").setLevel(logging.ERROR)
    with warnings.catch_warnings(action="ignore"), drafting(graph) as draft:
        torch.onnx.export(
            network,
            kwargs=tensors,
            f=draft,
            dynamic_shapes=dict.fromkeys(tensors, (free, free)),
            opset_version=20,
            external_data=False,
            verbose=False,
        )
