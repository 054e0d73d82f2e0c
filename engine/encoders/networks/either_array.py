"""Arithmetic that is written once, for numpy's arrays on the CPU and torch's tensors on a GPU."""

from types import ModuleType
from typing import Any

import numpy as np

Array = Any


def library_of(array: Array) -> ModuleType:
    if isinstance(array, np.ndarray):
        return np
    import torch

    return torch


def moments(states: Array, shares: Array) -> tuple[Array, Array]:
    """The mean and variance of (clips, time, values), by each frame's share (clips, time)."""
    einsum = library_of(states).einsum
    mean = einsum("ct,ctv->cv", shares, states)
    squares = states - mean[:, None]
    squares *= squares
    return mean, einsum("ct,ctv->cv", shares, squares)
