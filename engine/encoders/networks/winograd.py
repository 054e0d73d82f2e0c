"""Winograd's convolution of three taps: four frames from six products, where twelve are usual.

It takes a quarter off x-vector's wide layers on the CPU. Half precision has too few digits for it.
"""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

TAPS, _FRAMES = 3, 4
# The convolution is a product of polynomials, which are evaluated at these and at infinity.
_POINTS = (0.0, 1.0, -1.0, 2.0, -2.0)
_TILE = len(_POINTS) + 1


def _evaluation(terms: int) -> NDArray[np.float64]:
    return np.vstack([np.vander(_POINTS, terms, increasing=True), np.eye(terms)[-1]])


_INTO = np.linalg.inv(_evaluation(_TILE)).T.astype(np.float32)
_OUT_OF = _evaluation(_FRAMES).T.astype(np.float32)


def tiled(weight: NDArray[np.float32]) -> NDArray[np.float32]:
    """From (outputs, taps, inputs), for `convolved`."""
    return np.einsum("pt,oti->pio", _evaluation(TAPS), weight).astype(np.float32, order="C")


def convolved(
    states: NDArray[np.float32], weight: NDArray[np.float32], dilation: int
) -> NDArray[np.float32]:
    """Of (clips, time, inputs), at the frames whose every tap lies within it."""
    clips, length, width = states.shape
    frames = length - (TAPS - 1) * dilation
    tiles = -(-frames // (_FRAMES * dilation))
    # A row holds `dilation` frames, so the taps fall on neighbouring rows.
    rows = np.zeros((clips, _FRAMES * tiles + TAPS - 1, dilation * width), dtype=np.float32)
    rows.reshape(clips, -1, width)[:, :length] = states
    values = np.empty((clips, _TILE, tiles, dilation * width), dtype=np.float32)
    np.matmul(_INTO, sliding_window_view(rows, _TILE, 1)[:, ::_FRAMES].mT, values.swapaxes(1, 2))
    products = values.reshape(clips, _TILE, -1, width) @ weight
    outputs = _OUT_OF @ products.reshape(clips, _TILE, tiles, -1).swapaxes(1, 2)
    return outputs.reshape(clips, -1, weight.shape[2])[:, :frames]
