"""Kappa and alpha from counts kept by participant, so that participants can be resampled."""

from collections.abc import Callable, Hashable, Mapping, Sequence

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array
from scipy.special import ndtr, stdtrit

Array = NDArray[np.float64]
Counts = Mapping[tuple[int, Hashable, Hashable], float]
"""By participant, one rater's value and the other's."""
Statistic = Callable[["Tally", Array], Array]
"""A value for each row of cell totals."""

RESAMPLES = 2000
FEWEST_PARTICIPANTS = 5
_MOST_UNDEFINED = 0.05
_LARGEST_BATCH = 2_000_000


class Tally:
    """Only the cells that occur are kept, since a transcript has a label for every segment."""

    def __init__(self, counts: Counts, order: Sequence[Hashable] = ()) -> None:
        codes = {value: code for code, value in enumerate(order)}
        people: dict[int, int] = {}
        cells: dict[tuple[int, int], int] = {}
        rows, columns = [], []
        for person, one, other in counts:
            cell = codes.setdefault(one, len(codes)), codes.setdefault(other, len(codes))
            rows.append(people.setdefault(person, len(people)))
            columns.append(cells.setdefault(cell, len(cells)))
        self.values = list(codes)
        self.first, self.second = np.array([*cells], dtype=int).reshape(-1, 2).T
        self.participants = len(people)
        self._counts = csr_array(
            ([*counts.values()], (rows, columns)), (len(people), len(cells)), dtype=float
        )

    def margins(self, totals: Array, side: NDArray[np.int64]) -> Array:
        ones = (np.ones(len(side)), (np.arange(len(side)), side))
        return totals @ csr_array(ones, (len(side), len(self.values)))

    def estimate(self, statistic: Statistic) -> tuple[float, float, float]:
        """The value and its 95% interval. NaN stands where there is too little to say."""
        people = self.participants
        if not people:
            return np.nan, np.nan, np.nan
        value = float(self._weighted(statistic, np.ones((1, people)))[0])
        if people < FEWEST_PARTICIPANTS or np.isnan(value):
            return value, np.nan, np.nan
        draws = self._resampled(statistic)
        defined = draws[~np.isnan(draws)]
        # With no spread, as when raters never differ, an interval would claim certainty.
        if len(defined) < (1 - _MOST_UNDEFINED) * RESAMPLES or np.ptp(defined) < 1e-12:
            return value, np.nan, np.nan
        # Plain percentiles are too narrow for few participants, so they are widened as t is.
        tail = ndtr(np.sqrt(people / (people - 1)) * stdtrit(people - 1, 0.025))
        low, high = np.quantile(defined, [tail, 1 - tail])
        return value, float(min(low, value)), float(max(high, value))

    def _resampled(self, statistic: Statistic) -> Array:
        people, random = self.participants, np.random.default_rng(0)
        batch = max(1, _LARGEST_BATCH // max(self._counts.shape))
        draws = []
        for done in range(0, RESAMPLES, batch):
            size = min(batch, RESAMPLES - done)
            picks = random.integers(people, size=(size, people)) + people * np.arange(size)[:, None]
            weights = np.bincount(picks.ravel(), minlength=picks.size).reshape(picks.shape)
            draws.append(self._weighted(statistic, weights.astype(float)))
        return np.concatenate(draws)

    def _weighted(self, statistic: Statistic, weights: Array) -> Array:
        with np.errstate(divide="ignore", invalid="ignore"):
            values = statistic(self, weights @ self._counts)
        return np.where(np.isfinite(values), values, np.nan)


def share_alike(tally: Tally, totals: Array) -> Array:
    return totals @ (tally.first == tally.second) / totals.sum(1)


def cohens_kappa(tally: Tally, totals: Array) -> Array:
    products = tally.margins(totals, tally.first) * tally.margins(totals, tally.second)
    chance = products.sum(1) / totals.sum(1) ** 2
    return (share_alike(tally, totals) - chance) / (1 - chance)


def nominal_alpha(tally: Tally, coincidences: Array) -> Array:
    margins = tally.margins(coincidences, tally.first)
    count = margins.sum(1)
    expected = (count**2 - (margins**2).sum(1)) / (count - 1)
    return 1 - coincidences @ (tally.first != tally.second) / expected


def interval_alpha(tally: Tally, coincidences: Array) -> Array:
    margins = tally.margins(coincidences, tally.first)
    return _alpha_on_scale(tally, coincidences, margins, np.array([tally.values], dtype=float))


def ordinal_alpha(tally: Tally, coincidences: Array) -> Array:
    """Krippendorff's ordinal distance is that between mid-ranks. The values must be in order."""
    margins = tally.margins(coincidences, tally.first)
    return _alpha_on_scale(tally, coincidences, margins, margins.cumsum(1) - margins / 2)


def _alpha_on_scale(tally: Tally, coincidences: Array, margins: Array, scale: Array) -> Array:
    count = margins.sum(1)
    observed = (coincidences * (scale[:, tally.first] - scale[:, tally.second]) ** 2).sum(1)
    centred = scale - ((margins * scale).sum(1) / count)[:, None]
    expected = 2 * count * (margins * centred**2).sum(1) / (count - 1)
    return np.where((margins > 0).sum(1) > 1, 1 - observed / expected, np.nan)
