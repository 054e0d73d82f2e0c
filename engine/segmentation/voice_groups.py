"""Sorting clips into groups of one voice each."""

import numpy as np
from numpy.typing import NDArray
from scipy.spatial.distance import pdist
from sklearn.cluster import AgglomerativeClustering, KMeans
from sklearn.preprocessing import normalize

Rows = NDArray[np.float32]
Shares = NDArray[np.float64]
"""(clips, groups): the seconds of speech that each clip, or cell, gives to each group."""

_FIRST_GROUPS = 8
_CLIPS_TO_LINK = 1500
_STARTS = 8
_DOUBT_IN_MERGING = 0.2
_LEAST_DOUBT_S = 4.0


def groupings(clips: Rows, seconds: NDArray[np.float64], most: int) -> dict[int, Shares]:
    """A grouping for each number of groups up to `most`, or as many as there are distinct clips.

    It starts from too many groups and merges the closest. Asking for two at once would sooner
    halve a participant than find an interviewer who says little.
    """
    # Linkage compares every pair, so a long recording lends it only a sample.
    sample = np.unique(clips[:: -(-len(clips) // _CLIPS_TO_LINK)], axis=0)
    count = min(max(most, _FIRST_GROUPS), len(sample))
    found = {1: seconds[:, None]}
    if count == 1:
        return found
    linked = AgglomerativeClustering(count).fit_predict(sample)
    centres = centres_of(sample, np.eye(count)[linked])
    while count > 1:
        means = KMeans(count, init=centres, n_init=1).fit(clips, sample_weight=seconds)
        found[count] = shares = np.eye(count)[means.labels_] * seconds[:, None]
        closest = (squared_gaps(clips, shares) * trust_in_pairs(shares, _DOUBT_IN_MERGING)).argmin()
        kept, merged = np.transpose(np.triu_indices(count, 1))[closest]
        joined = np.delete(shares, merged, axis=1)
        joined[:, kept] += shares[:, merged]
        centres, count = centres_of(clips, joined), count - 1
    return found


def even_grouping(clips: Rows, seconds: NDArray[np.float64], count: int) -> Shares:
    """By direction from the recording's mean alone, so that no outlier gets a group to itself."""
    directions = normalize(clips - np.average(clips, axis=0, weights=seconds).astype(clips.dtype))
    means = KMeans(count, n_init=_STARTS, random_state=0).fit(directions, sample_weight=seconds)
    return np.eye(count)[means.labels_] * seconds[:, None]


def centres_of(rows: Rows, shares: Shares) -> NDArray[np.float64]:
    return shares.T.astype(rows.dtype) @ rows / shares.sum(axis=0).clip(1e-9)[:, None]


def squared_gaps(rows: Rows, shares: Shares) -> NDArray[np.float64]:
    """Between the centres of each pair of groups."""
    return pdist(centres_of(rows, shares), "sqeuclidean")


def trust_in_pairs(shares: Shares, doubt: float) -> NDArray[np.float64]:
    """A discount for each pair's gap, from 0 to 1, which is low where either group is small.

    A small group lies far out by chance, or is a cough. `doubt` is the share of all speech at
    which the discount is a half.
    """
    seconds = shares.sum(axis=0)
    first, second = (seconds[side] for side in np.triu_indices(len(seconds), 1))
    evidence = first * second / (first + second).clip(1e-9)
    return evidence / (evidence + max(_LEAST_DOUBT_S, doubt * seconds.sum()))
