"""Decision trees as plain arrays, and the sum of the leaves that a window reaches."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from engine.classifiers.protocol import Features, Parameters, stored
from engine.evaluation.units import Floats

DEEPEST = 500
_PATHS_AT_ONCE = 200_000


@dataclass(frozen=True)
class Tree:
    """Every array has one row a node, and the first is the root."""

    children: NDArray[np.integer]
    """Left and right, or -1 at a leaf."""
    columns: NDArray[np.integer]
    thresholds: NDArray[np.floating]
    """A window goes left if its column is at most this."""
    values: NDArray[np.floating]


def tree_arrays(trees: Sequence[Tree]) -> Parameters:
    sizes = [len(tree.columns) for tree in trees]
    roots = np.cumsum(sizes) - sizes
    children = np.concatenate([tree.children for tree in trees])
    children = np.where(children < 0, -1, children + np.repeat(roots, sizes)[:, np.newaxis])
    return {
        "roots": roots.astype(np.int32),
        "children": children.astype(np.int32),
        "columns": np.concatenate([tree.columns for tree in trees]).clip(0).astype(np.int32),
        "thresholds": np.concatenate([tree.thresholds for tree in trees], dtype=np.float64),
        "values": np.concatenate([tree.values for tree in trees], dtype=np.float32),
    }


def leaf_sums(parameters: Parameters, features: Features, outputs: int) -> Floats:
    roots, nodes = _checked(parameters, features.shape[1], outputs)
    step = max(1, _PATHS_AT_ONCE // len(roots))
    parts = np.split(features, range(step, len(features), step))
    return np.concatenate(
        [nodes.values[_leaves(roots, nodes, part)].sum(axis=1, dtype=np.float64) for part in parts]
    )


def _leaves(roots: NDArray[np.integer], nodes: Tree, features: Features) -> NDArray[np.integer]:
    """Every window goes down every tree at once, a level a step."""
    places = np.tile(roots, len(features))
    moving = np.arange(len(places))
    for _ in range(DEEPEST + 1):
        moving = moving[nodes.children[places[moving], 0] >= 0]
        if not len(moving):
            return places.reshape(len(features), len(roots))
        at = places[moving]
        right = features[moving // len(roots), nodes.columns[at]] > nodes.thresholds[at]
        places[moving] = nodes.children[at, right.astype(np.intp)]
    raise ValueError("a tree is too deep")


def _checked(parameters: Parameters, width: int, outputs: int) -> tuple[NDArray[np.integer], Tree]:
    roots = stored(parameters, "roots", None, kind="i")
    children = stored(parameters, "children", None, 2, kind="i")
    count = len(children)
    columns = stored(parameters, "columns", count, kind="i")
    thresholds = stored(parameters, "thresholds", count)
    values = stored(parameters, "values", count, outputs)
    forks = np.flatnonzero(children[:, 0] >= 0)
    sound = (
        0 < len(roots) <= count
        and 0 <= roots.min() <= roots.max() < count
        and 0 <= columns.min() <= columns.max() < width
        # Children that come after their parent rule out a loop.
        and (children[forks] > forks[:, np.newaxis]).all()
        and children.max() < count
        and np.isfinite(thresholds).all()
        and np.isfinite(values).all()
    )
    if not sound:
        raise ValueError("the trees are malformed")
    return roots, Tree(children, columns, thresholds, values)
