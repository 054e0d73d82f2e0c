"""Running a network that is written in numpy: a batch on each core, which beats splitting one."""

from collections.abc import Callable, Iterable, Iterator
from itertools import groupby

import numpy as np
from numpy.typing import NDArray
from threadpoolctl import ThreadpoolController

from engine.audio.samples import SPEECH_RATE
from engine.encoders.networks.runtimes import Inputs, Runtime, Step, whole
from engine.parallel import map_on_cores, usable_cores

_LONG = 20 * SPEECH_RATE
"""One such batch on each of many cores would fill the memory, so these take turns."""


class NumpyRuntime(Runtime):
    padding_s = 0.0
    batch_s = 4.0

    def __init__(self, network: Callable[..., NDArray[np.float32]]) -> None:
        self._network = network
        self._blas = ThreadpoolController().select(user_api="blas")

    def run(self, batches: Iterable[Inputs], step: Step = whole) -> Iterator[NDArray[np.float32]]:
        for long, alike in groupby(batches, lambda inputs: inputs["samples"].size > _LONG):
            spread = map if long else map_on_cores
            with self._blas.limit(limits=usable_cores() if long else 1):
                yield from spread(lambda inputs: step(self._network, **inputs), alike)
