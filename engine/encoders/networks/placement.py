"""One network, loaded on each device when it is first wanted there."""

import threading
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

import numpy as np

from engine.audio.samples import SPEECH_RATE, Samples
from engine.encoders.device import take_gpu
from engine.encoders.networks.runtimes import Inputs, Runtime, TorchRuntime

if TYPE_CHECKING:
    import torch

_EXAMPLE = 5 * SPEECH_RATE


@dataclass(frozen=True)
class Placement:
    network: Callable[[], "torch.nn.Module"]
    inputs: Callable[[Sequence[Samples]], Inputs]
    """Of clips of one length."""
    on_cpu: Callable[[], Runtime] | None = None
    """Where there is a quicker way than torch."""
    _loaded: dict[str, Runtime] = field(default_factory=dict, init=False)
    _loading: threading.Lock = field(default_factory=threading.Lock, init=False)

    def runtime(self) -> Runtime:
        """The GPU's, if this thread is on it: see `run_on`."""
        gpu = take_gpu()
        with self._loading:
            if (place := "gpu" if gpu else "cpu") not in self._loaded:
                self._loaded[place] = self._load_on_gpu(gpu) if gpu else self._load_on_cpu()
        return self._loaded[place]

    def _load_on_cpu(self) -> Runtime:
        return self.on_cpu() if self.on_cpu else TorchRuntime(self.network())

    def _load_on_gpu(self, gpu: "torch.device") -> Runtime:
        from engine.encoders.networks.gpu_runtime import GpuRuntime

        example = self.inputs([np.zeros(_EXAMPLE, dtype=np.float32)])
        return GpuRuntime(self.network(), gpu, example, _EXAMPLE / SPEECH_RATE)
