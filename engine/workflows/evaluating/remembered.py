"""Keeping what was worked out from a whole cohort, so that evaluating it again is quick.

These entries draw on everyone, so the cache erases them all when anyone withdraws.
"""

import hashlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import fields, is_dataclass
from functools import cache
from importlib.util import find_spec
from pathlib import Path

import numpy as np

import engine
from engine.evaluation.vectors import Vectors, blocks
from engine.study.cache import COHORT, Arrays, cache_key, open_cache
from engine.study.recordings import Recording

_LIBRARIES = ("numpy", "scipy", "sklearn", "torch", "xgboost")


def remembered(
    recordings: Sequence[Recording], ingredients: Iterable[object], work: Callable[[], Arrays]
) -> Arrays:
    """`ingredients` are all that `work` reads: arrays, dataclasses, or what `repr` gives whole."""
    place, *others = {each.cache for each in recordings}
    if others:
        # A withdrawal from one study would not reach another's cache.
        return work()
    digest = hashlib.sha256(_program())
    for ingredient in ingredients:
        for part in _content(ingredient):
            digest.update(part)
    key = cache_key(COHORT, digest.hexdigest())
    with open_cache(place) as kept:
        arrays = kept.get(key)
    if arrays is None:
        arrays = {name: np.ascontiguousarray(array) for name, array in work().items()}
        with open_cache(place) as kept:
            kept.put({key: arrays})
    return arrays


def _content(value: object) -> Iterator[bytes]:
    if isinstance(value, np.ndarray | Vectors):
        for _, block in blocks(value):
            yield f"{value.shape} {block.dtype}".encode()
            yield block.tobytes()
    elif isinstance(value, bytes):
        yield value
    elif is_dataclass(value):
        for field in fields(value):
            yield from _content(getattr(value, field.name))
    else:
        yield f"{value!r}\n".encode()


@cache
def _program() -> bytes:
    """Any change to the engine or its libraries might move a figure."""
    digest = hashlib.sha256()
    for source in sorted(map(str, Path(engine.__file__).parent.rglob("*.py"))):
        digest.update(Path(source).read_bytes())
    for library in filter(None, map(find_spec, _LIBRARIES)):
        # When it was installed: reading its version would take longer.
        digest.update(f"{library.origin} {Path(library.origin or '').stat().st_mtime_ns}".encode())
    return digest.digest()
