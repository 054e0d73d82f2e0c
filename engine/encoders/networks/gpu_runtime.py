"""Running a network on a GPU: in half precision, one batch travelling while another is heard."""

import threading
from collections.abc import Callable, Iterable, Iterator
from copy import deepcopy
from functools import cached_property, partial
from itertools import cycle

import numpy as np
import torch
from numpy.typing import NDArray
from torch.nn.attention import SDPBackend, sdpa_kernel

from engine.encoders.device import lacks_memory
from engine.encoders.networks.runtimes import Inputs, Runtime, Step, TorchRuntime, whole

Output = NDArray[np.float32]
Collect = Callable[[], Output]

_MOST_BATCH_S = 1000.0
"""It keeps the largest cards busy, and pins 64 MB."""
_SHARE_OF_MEMORY = 0.25
"""For each of the two batches under way. The rest allows for longer clips than the example."""
_LEEWAY = 1.02
"""Seconds are judged by the size of the inputs, which is not quite in proportion."""
# cuDNN's attention compiles a kernel for every new shape.
_ATTENTION = [SDPBackend.FLASH_ATTENTION, SDPBackend.EFFICIENT_ATTENTION, SDPBackend.MATH]
# torch's choice of kernels is one setting for all threads.
_launching = threading.Lock()


class GpuRuntime(Runtime):
    padding_s = 0.5

    def __init__(
        self, network: torch.nn.Module, device: torch.device, example: Inputs, example_s: float
    ) -> None:
        """It measures the memory that `example`, of `example_s` seconds, takes."""
        self._device, self._card = device, torch.get_device_module(device)
        if spectrum := dict(network.named_children()).get("log_mel"):
            network.log_mel = _InFloat32(spectrum)
        # The weights stay in float32, for the clips that overflow in half precision.
        self._network = network.to(device)
        self._card.synchronize()
        self._streams = cycle([self._card.Stream(), self._card.Stream()])
        self._values_a_second = _values(example) / example_s
        examples = _times_it_fits(lambda: self._launch(example, whole, half=True)())
        self.batch_s = min(examples * example_s, _MOST_BATCH_S)

    def zeros(self, shape: tuple[int, ...]) -> NDArray[np.float32]:
        """Pinned, which lets the card copy them by itself."""
        try:
            return torch.zeros(shape, dtype=torch.float32, pin_memory=True).numpy()
        except RuntimeError:  # Some systems allow little of it.
            return super().zeros(shape)

    def run(self, batches: Iterable[Inputs], step: Step = whole) -> Iterator[Output]:
        earlier: Collect | None = None
        for inputs in batches:
            later = self._start(inputs, step, half=True)
            if earlier:
                yield earlier()
            earlier = later
        if earlier:
            yield earlier()

    def _start(self, inputs: Inputs, step: Step, half: bool) -> Collect:
        clips, seconds = _clips(inputs), _values(inputs) / self._values_a_second
        if clips > 1 and seconds > _LEEWAY * self.batch_s:
            parts = [_rows(inputs, slice(clips // 2)), _rows(inputs, slice(clips // 2, None))]
            return lambda: np.concatenate([self._start(part, step, half)() for part in parts])
        try:
            return partial(self._checked, self._launch(inputs, step, half), inputs, step, half)
        except RuntimeError as error:
            if not lacks_memory(error):
                raise
        # Only out here, where the traceback no longer holds the batch's tensors.
        torch.cuda.empty_cache()
        if clips == 1:
            return partial(self._on_the_cpu, inputs, step)
        self.batch_s = seconds / 2
        return self._start(inputs, step, half)

    def _checked(self, collect: Collect, inputs: Inputs, step: Step, half: bool) -> Output:
        output = collect()
        spoilt = np.flatnonzero(~np.isfinite(output.reshape(len(output), -1)).all(axis=1))
        if len(spoilt):
            again = _rows(inputs, spoilt)
            output[spoilt] = (
                self._start(again, step, half=False)() if half else self._on_the_cpu(again, step)
            )
        return output

    def _launch(self, inputs: Inputs, step: Step, half: bool) -> Collect:
        """Nothing here waits for the card. `inputs` must live until the output is collected."""
        with (
            _launching,
            torch.inference_mode(),
            self._card.stream(next(self._streams)),
            sdpa_kernel(_ATTENTION),
            # cuDNN's default, TF32, keeps too few digits for a spectrum's quiet bands.
            torch.backends.cudnn.flags(enabled=True, allow_tf32=False),
        ):
            tensors = {
                name: _rounded_up(torch.from_numpy(each).to(self._device, non_blocking=True))
                for name, each in inputs.items()
            }
            output = step(partial(self._forward, half), **tensors)[: _clips(inputs)]
            output = output.contiguous().to("cpu", non_blocking=True)
            arrived = self._card.Event()
            arrived.record()

        def collect() -> Output:
            arrived.synchronize()
            return output.numpy()

        return collect

    def _forward(self, half: bool, /, **tensors: torch.Tensor) -> torch.Tensor:
        with torch.autocast(self._device.type, torch.float16, enabled=half):
            return self._network(**tensors).float()

    def _on_the_cpu(self, inputs: Inputs, step: Step) -> Output:
        return next(self._cpu.run([inputs], step))

    @cached_property
    def _cpu(self) -> TorchRuntime:
        """Copied tensor by tensor, since the card has no room for a second network."""
        copies = {id(each): each.cpu() for each in self._network.buffers()}
        for each in self._network.parameters():
            copies[id(each)] = torch.nn.Parameter(each.detach().cpu(), requires_grad=False)
        return TorchRuntime(deepcopy(self._network, copies))


class _InFloat32(torch.nn.Module):
    """A spectrum's power spans more than half precision can hold."""

    def __init__(self, part: torch.nn.Module) -> None:
        super().__init__()
        self.part = part

    def forward(self, samples: torch.Tensor, *others: torch.Tensor) -> torch.Tensor:
        with torch.autocast(samples.device.type, enabled=False):
            return self.part(samples, *others)


def _times_it_fits(launch: Callable[[], object]) -> float:
    torch.cuda.empty_cache()
    torch.cuda.reset_peak_memory_stats()
    before = torch.cuda.memory_allocated()
    launch()
    taken = torch.cuda.max_memory_allocated() - before
    torch.cuda.empty_cache()
    return _SHARE_OF_MEMORY * torch.cuda.mem_get_info()[0] / max(1, taken)


def _rounded_up(rows: torch.Tensor) -> torch.Tensor:
    """To one of a few batch sizes, since cuDNN and cuFFT plan anew for each."""
    extra = -len(rows) % 2 ** max(0, len(rows).bit_length() - 4)
    return torch.cat([rows, rows[:extra]]) if extra else rows


def _clips(inputs: Inputs) -> int:
    return len(next(iter(inputs.values())))


def _values(inputs: Inputs) -> int:
    return sum(each.size for each in inputs.values())


def _rows(inputs: Inputs, chosen: slice | NDArray[np.intp]) -> Inputs:
    return {name: each[chosen] for name, each in inputs.items()}
