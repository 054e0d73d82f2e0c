"""Embeddings in two dimensions, in ever narrower groups, to see what separates them first."""

import warnings
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from engine.confounds.bands import names_age
from engine.confounds.confound import MISSING, Confound
from engine.errors import VoxlensError
from engine.evaluation.units import Floats, Indices
from engine.progress import Progress
from engine.text import folded

MOST_POINTS = 3000
FEWEST_POINTS = 8
_LEVELS = 3
_PRINCIPAL_COMPONENTS = 50
_NEIGHBOURS = 15


@dataclass(frozen=True)
class MapPanel:
    title: str
    confound: str
    """The one to colour by, which the next panel holds fixed."""
    groups: tuple[str, ...]
    points: pd.DataFrame
    """x, y, group and label, and the file, speaker, path, start and end of what to play."""


@dataclass(frozen=True)
class EmbeddingMap:
    target: str
    labels: tuple[str, ...]
    """The classes, or the bands of a numeric target."""
    panels: tuple[MapPanel, ...]
    choices: dict[str, tuple[str, ...]]
    """For each confound that a panel holds fixed, the groups that it could be held at."""
    within: dict[str, str]
    """The groups that they are held at."""


def draw_map(
    embeddings: NDArray[np.float32],
    recordings: pd.DataFrame,
    labels: Confound,
    confounds: Sequence[Confound],
    within: Mapping[str, str],
    seed: int,
    progress: Progress,
) -> EmbeddingMap:
    """Everyone, then one group of the first confound, then one of the second within that.

    Sex and age go first where given. A group that `within` does not name is the largest.
    """
    order = sorted(
        confounds, key=lambda c: (folded(c.name) not in {"sex", "gender"}, not names_age(c.name))
    )
    asked = {folded(name): group for name, group in within.items()}
    if unknown := set(asked) - {folded(confound.name) for confound in order[: _LEVELS - 1]}:
        raise VoxlensError(
            f"The map cannot be narrowed by {min(unknown)!r}. Choose from: "
            f"{', '.join(confound.name for confound in order[: _LEVELS - 1])}."
        )
    if len(embeddings) < FEWEST_POINTS:
        raise VoxlensError(f"A map needs at least {FEWEST_POINTS} recordings. Add more.")
    rows, random = np.arange(len(embeddings)), np.random.default_rng(seed)
    panels, choices, held = [], {}, {}
    for level in range(min(_LEVELS, len(order) + 1)):
        progress("Drawing the map", level, min(_LEVELS, len(order) + 1))
        if level:
            fixed = order[level - 1]
            choices[fixed.name] = _mappable_groups(fixed.take(rows))
            if not choices[fixed.name]:
                break
            held[fixed.name] = _chosen(
                fixed, rows, choices[fixed.name], asked.get(folded(fixed.name))
            )
            rows = rows[fixed.codes[rows] == fixed.groups.index(held[fixed.name])]
        shown = np.sort(random.permutation(rows)[:MOST_POINTS])
        colours = _colouring(order, level, shown)
        x, y = _project(embeddings[shown], seed).T
        points = recordings.iloc[shown].assign(
            x=x, y=y, group=_names(colours), label=_names(labels)[shown]
        )
        title = ", ".join(f"{name}: {group}" for name, group in held.items()) or "Everyone"
        panels.append(MapPanel(title, colours.name, colours.groups, points.reset_index(drop=True)))
    choices = {name: groups for name, groups in choices.items() if groups}
    return EmbeddingMap(labels.name, labels.groups, tuple(panels), choices, held)


def _mappable_groups(confound: Confound) -> tuple[str, ...]:
    sizes = zip(confound.groups, np.bincount(confound.codes), strict=True)
    return tuple(group for group, size in sizes if size >= FEWEST_POINTS and group != MISSING)


def _chosen(confound: Confound, rows: Indices, groups: Sequence[str], asked: str | None) -> str:
    if asked is None:
        return max(groups, key=lambda g: (confound.codes[rows] == confound.groups.index(g)).sum())
    for group in groups:
        if folded(group) == folded(asked):
            return group
    raise VoxlensError(
        f"No group {asked!r} of {confound.name} is large enough to map. "
        f"Choose from: {'; '.join(groups)}."
    )


def _colouring(order: Sequence[Confound], level: int, rows: Indices) -> Confound:
    """The next confound. With none left, finer bands of the last, where it is a number."""
    confound = order[min(level, len(order) - 1)].take(rows)
    if level < len(order) or confound.numbers is None:
        return confound
    return Confound.from_numbers(confound.name, confound.numbers)


def _names(confound: Confound) -> NDArray[np.str_]:
    return np.array(confound.groups)[confound.codes]


def _project(embeddings: NDArray[np.float32], seed: int) -> Floats:
    from sklearn.decomposition import PCA
    from sklearn.preprocessing import scale

    # UMAP warns of an absent TensorFlow, and that a seed rules out threads.
    with warnings.catch_warnings(action="ignore"):
        from umap import UMAP

        components = min(_PRINCIPAL_COMPONENTS, len(embeddings) - 1, embeddings.shape[1])
        reduced = PCA(components, random_state=seed).fit_transform(scale(embeddings))
        neighbours = min(_NEIGHBOURS, len(embeddings) - 1)
        return UMAP(n_neighbors=neighbours, init="pca", random_state=seed).fit_transform(reduced)
