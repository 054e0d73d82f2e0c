"""Each cell's spectrum, and how it departs from the recording's usual one for the same sound.

It tells voices apart less surely than a speaker encoder, but errs differently, and needs a tenth
of a second where the encoder needs more than one.
"""

import warnings
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.fft import dct
from sklearn.exceptions import ConvergenceWarning
from sklearn.mixture import GaussianMixture

from engine.audio.samples import Samples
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


def sounds_of(samples: Samples, cells: Sequence[Span]) -> CellSounds:
    filters = mel_triangles(_FFT, _MELS, _LOWEST_HZ, _HIGHEST_HZ).astype(np.float32).T
    stride = -(-len(cells) // _CELLS_TO_LEARN_FROM)
    examples = np.concatenate([_power(samples, cell) @ filters for cell in cells[::stride]])
    floor = _FLOOR * examples.mean()
    sounds = GaussianMixture(_SOUNDS, covariance_type="diag", max_iter=15, random_state=0)
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        sounds.fit(_cepstra(examples, floor)[:, _COARSE])
    rows = []
    for first in range(0, len(cells), _CELLS_TO_LEARN_FROM):
        block = [_power(samples, cell) for cell in cells[first : first + _CELLS_TO_LEARN_FROM]]
        cepstra = _cepstra(np.concatenate(block) @ filters, floor)
        coarse = cepstra[:, _COARSE]
        shares = sounds.predict_proba(coarse)
        departures = (coarse - shares @ sounds.means_) / np.sqrt(shares @ sounds.covariances_)
        frames = np.array([len(each) for each in block])
        sums = np.add.reduceat(np.hstack([cepstra, departures]), frames.cumsum() - frames)
        rows.append((sums / frames[:, None]).astype(np.float32))
    means = np.concatenate(rows)
    return CellSounds(means[:, 1:_MELS], means[:, _MELS:])


def _power(samples: Samples, cell: Span) -> NDArray[np.float32]:
    margin = (_FFT - _HOP) // 2
    heard = samples[max(0, cell.start - margin) : cell.end + margin]
    return np.concatenate([*power_spectra(heard - heard.mean(), _FFT, _HOP)])


def _cepstra(bands: NDArray[np.float32], floor: float) -> NDArray[np.float64]:
    return dct(np.log(bands + floor, dtype=np.float64), norm="ortho")
