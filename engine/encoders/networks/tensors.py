"""Reading a checkpoint's tensors without running any code from it."""

import pickle
from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path
from typing import TypeVar

import torch
from safetensors import SafetensorError, safe_open

from engine.encoders.sources.model_folder import weight_files
from engine.errors import VoxlensError

Readers = Mapping[str, Callable[[], torch.Tensor]]
_FAULTS = (
    SafetensorError,
    pickle.UnpicklingError,
    OSError,
    EOFError,
    RuntimeError,
    ValueError,
    LookupError,
)


Network = TypeVar("Network", bound=torch.nn.Module)


def load_part(build: Callable[[], Network], weights: Path, landmark: str) -> Network:
    """The network, with every one of its tensors from `weights`, which may hold others too.

    Names there begin with whatever stands before `landmark`, since each task's class adds its own.
    """
    try:
        readers = {
            _current_name(name): reader
            for file in weight_files(weights)
            for name, reader in _readers(file).items()
        }
        found = (name for name in readers if name.endswith(landmark))
        prefix = next(found, landmark).removesuffix(landmark)
        # Nothing is allocated until the file has been seen to hold it.
        with torch.device("meta"):
            network = build()
        names = list(network.state_dict())
        if lacking := [name for name in names if prefix + name not in readers]:
            raise _unusable(weights, f"it has no tensor {prefix}{lacking[0]}")
        state = {name: readers[prefix + name]().float() for name in names}
        if not all(tensor.sum().isfinite() for tensor in state.values()):
            raise _unusable(weights, "they are not all numbers")
        network.load_state_dict(state, assign=True)
    except _FAULTS as error:
        cause = "it is damaged, holds more than tensors, or does not fit its config.json"
        raise _unusable(weights, cause) from error
    return network.eval().requires_grad_(False)


def _readers(file: Path) -> Readers:
    if file.suffix == ".safetensors":
        opened = safe_open(file, "pt")
        return {name: partial(opened.get_tensor, name) for name in opened.keys()}  # noqa: SIM118
    state = torch.load(file, map_location="cpu", weights_only=True)
    tensors = state.items() if isinstance(state, dict) else ()
    return {str(name): each.detach for name, each in tensors if isinstance(each, torch.Tensor)}


def _current_name(name: str) -> str:
    """torch has had two ways to name a normalised weight, and both are published."""
    stored = "parametrizations.weight.original"
    return name.replace(f"{stored}0", "weight_g").replace(f"{stored}1", "weight_v")


def _unusable(weights: Path, cause: str) -> VoxlensError:
    return VoxlensError(f"{weights}: These weights cannot be used: {cause}. Get the model again.")
