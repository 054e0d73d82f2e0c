"""Windows as a head sees them, and the way back from windows to recordings."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from engine.classifiers.frames import Frames
from engine.classifiers.protocol import Features
from engine.evaluation.target import Target, TargetKind
from engine.evaluation.vectors import Matrix, Vectors, one_below_another

AnyFeatures = Features | Vectors | Frames


@dataclass(frozen=True)
class Examples:
    """Every array has one row a window."""

    features: AnyFeatures
    recording: NDArray[np.intp]
    """The index of its recording. A recording's windows are side by side."""
    share: NDArray[np.float64]
    """Its part in its recording. One recording's add up to 1."""

    @classmethod
    def of(cls, recordings: Sequence[tuple[AnyFeatures, NDArray[np.float64]]]) -> "Examples":
        """From each recording's features and shares."""
        features, shares = zip(*recordings, strict=True)
        index = np.repeat(np.arange(len(shares)), [len(share) for share in shares])
        return cls(stacked(features), index, np.concatenate(shares))

    @classmethod
    def joined(cls, parts: Sequence["Examples"]) -> "Examples":
        offsets = np.cumsum([0, *(part.recording[-1] + 1 for part in parts)])
        return cls(
            stacked([part.features for part in parts]),
            np.concatenate([part.recording + offsets[i] for i, part in enumerate(parts)]),
            np.concatenate([part.share for part in parts]),
        )

    @property
    def pooled(self) -> Matrix:
        """A vector a window: of frames, their mean."""
        return self.features.means() if isinstance(self.features, Frames) else self.features

    def within(self, recordings: NDArray[np.bool_]) -> "Examples":
        chosen = recordings[self.recording]
        return Examples(self.features[chosen], self.recording[chosen], self.share[chosen])

    def by_recording(self, values: NDArray[np.floating]) -> NDArray[np.float64]:
        """The weighted mean of each recording's windows."""
        starts = np.flatnonzero(np.diff(self.recording, prepend=-1))
        return np.add.reduceat((values.T * self.share).T, starts)


def stacked(parts: Sequence[AnyFeatures]) -> AnyFeatures:
    if frames := [part for part in parts if isinstance(part, Frames)]:
        return Frames.joined(frames)
    return one_below_another([part for part in parts if not isinstance(part, Frames)])


def as_votes(scores: NDArray[np.float64], target: Target) -> NDArray[np.float64]:
    """All of each window's score goes to its likeliest class. Amounts stay as they are."""
    if target.kind is TargetKind.CLASSES:
        return np.eye(len(target.classes))[scores.argmax(axis=1)]
    return scores if target.kind is TargetKind.NUMBER else (scores >= 0.5).astype(np.float64)


def training_weights(
    speakers: NDArray[np.str_], labels: NDArray[np.float64], target: Target
) -> NDArray[np.float64]:
    """For each recording. Classes count equally, and within a class so do speakers."""
    _, people = np.unique(speakers, return_inverse=True)
    cells = people * max(1, len(target.classes)) + _classes(labels, target)
    return with_equal_classes(1 / np.bincount(cells)[cells], labels, target)


def with_equal_classes(
    weights: NDArray[np.float64], labels: NDArray[np.float64], target: Target
) -> NDArray[np.float64]:
    classes = _classes(labels, target)
    totals = np.bincount(classes, weights)[classes]
    return np.divide(weights, totals, out=np.zeros(len(weights)), where=totals > 0)


def _classes(labels: NDArray[np.float64], target: Target) -> NDArray[np.intp]:
    return labels.astype(np.intp) if target.classes else np.zeros(len(labels), dtype=np.intp)
