"""Running a network on the CPU, as an ONNX graph that is exported once on each machine."""

import logging
import re
import threading
import warnings
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import onnxruntime
from numpy.typing import NDArray

from engine.encoders.networks.runtimes import Inputs, Runtime, Step, whole
from engine.encoders.sources.drafts import drafting
from engine.locations import find_weights, weights_folder
from engine.onnx_sessions import open_session
from engine.parallel import map_on_cores, usable_cores

if TYPE_CHECKING:
    import torch

Edition = tuple[int, int]
"""The numbers of the embeddings' definition and of the graph's."""

PRECISION = "float32"
"""Part of the cache's key. Change it whenever the numbers of the CPU move."""
_MOST_THREADS = 4
"""For one clip, whose steps are too short to share among more."""
_MOST_SHARED_BYTES = 2e8
"""A session with threads holds a second copy of the weights."""


def graph_file(weights: str, depth: int, edition: Edition) -> Path:
    return find_weights(f"graphs/{weights}-to{depth}-d{edition[0]}-g{edition[1]}.onnx")


def delete_older_graphs(weights: str, edition: Edition) -> None:
    """Of every depth. Newer ones stay, for another Voxlens that shares the folder."""
    names = re.compile(rf"{re.escape(weights)}-to\d+-d(\d+)(?:-g(\d+))?\.onnx")
    for graph in weights_folder().glob("graphs/*.onnx"):
        if (name := names.fullmatch(graph.name)) and (int(name[1]), int(name[2] or 0)) < edition:
            with suppress(OSError):
                graph.unlink()


class OnnxRuntime(Runtime):
    # One clip nearly saturates a core, so padding would only waste time.
    padding_s = 0.0
    batch_s = 6.0

    def __init__(self, graph: Path) -> None:
        self._graph = graph
        self._most_threads = _MOST_THREADS if graph.stat().st_size < _MOST_SHARED_BYTES else 1
        self._sessions: dict[int, onnxruntime.InferenceSession] = {}
        self._opening = threading.Lock()

    def run(self, batches: Iterable[Inputs], step: Step = whole) -> Iterator[NDArray[np.float32]]:
        return map_on_cores(lambda inputs: step(self._forward, **inputs), batches)

    def _forward(self, **inputs: NDArray[np.float32]) -> NDArray[np.float32]:
        session = self._session()
        return session.run(None, {each.name: inputs[each.name] for each in session.get_inputs()})[0]

    def _session(self) -> onnxruntime.InferenceSession:
        """One of many batches has one core. A lone one, such as a live window, has several."""
        threads = min(usable_cores(), self._most_threads)
        with self._opening:
            if threads not in self._sessions:
                self._sessions[threads] = open_session(self._graph, threads)
        return self._sessions[threads]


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
