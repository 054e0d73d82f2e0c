"""Each cell's spectrum, and how it departs from the recording's usual one for the same sound.

It tells voices apart less surely than a speaker encoder, but errs differently, and needs a tenth
of a second where the encoder needs more than one.
"""

import warnings
from collections.abc import Sequence
from itertools import chain, pairwise
from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray
from scipy.fft import dct
from sklearn.exceptions import ConvergenceWarning
from sklearn.mixture import GaussianMixture

from engine.audio.ranges import Sliceable
from engine.audio.spectra import mel_triangles, power_spectra
from engine.segmentation.speech import Span

_FFT, _HOP, _MELS = 512, 160, 64
_COARSE = slice(1, 30)
"""The cepstra that make the timbre."""
_LOWEST_HZ, _HIGHEST_HZ = 60, 7600
_FLOOR = 1e-4
"""Of the mean band power. Whatever is quieter is noise, or a band that a telephone has removed."""
_SOUNDS = 8
_CELLS_TO_LEARN_FROM = 2000


class CellSounds(NamedTuple):
    """A row a cell."""

    cepstra: NDArray[np.float32]
    """Without the first, which is loudness."""
    timbre: NDArray[np.float32]
    """The departure from the usual, in standard deviations of a frame."""


def sounds_of(samples: Sliceable, cells: Sequence[Span]) -> CellSounds:
    stride = -(-len(cells) // _CELLS_TO_LEARN_FROM)
    examples, _ = _bands(samples, cells[::stride])
    floor = _FLOOR * examples.mean()
    sounds = GaussianMixture(_SOUNDS, covariance_type="diag", max_iter=15, random_state=0)
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        sounds.fit(_cepstra(examples, floor)[:, _COARSE])
    rows = []
    for first in range(0, len(cells), _CELLS_TO_LEARN_FROM):
        bands, frames = _bands(samples, cells[first : first + _CELLS_TO_LEARN_FROM])
        cepstra = _cepstra(bands, floor)
        coarse = cepstra[:, _COARSE]
        shares = sounds.predict_proba(coarse)
        departures = (coarse - shares @ sounds.means_) / np.sqrt(shares @ sounds.covariances_)
        sums = np.add.reduceat(np.hstack([cepstra, departures]), frames.cumsum() - frames)
        rows.append((sums / frames[:, None]).astype(np.float32))
    means = np.concatenate(rows)
    return CellSounds(means[:, 1:_MELS], means[:, _MELS:])


def _bands(
    samples: Sliceable, cells: Sequence[Span]
) -> tuple[NDArray[np.float32], NDArray[np.int_]]:
    """The mel bands' powers in every frame, and how many of the frames each cell has."""
    margin = (_FFT - _HOP) // 2
    heard = [samples[max(0, cell.start - margin) : cell.end + margin] for cell in cells]
    ends = np.cumsum([0, *map(len, heard)]).tolist()
    starts = [range(first, last - _FFT + 1, _HOP) for first, last in pairwise(ends)]
    frames = sliding_window_view(np.concatenate(heard), _FFT)[[*chain(*starts)]]
    filters = mel_triangles(_FFT, _MELS, _LOWEST_HZ, _HIGHEST_HZ).astype(np.float32).T
    # An offset reaches only the bins below the lowest band.
    bands = [power @ filters for power in power_spectra(frames.ravel(), _FFT, _FFT)]
    return np.concatenate(bands), np.array([len(own) for own in starts])


def _cepstra(bands: NDArray[np.float32], floor: float) -> NDArray[np.float64]:
    return dct(np.log(bands + floor, dtype=np.float64), norm="ortho")
