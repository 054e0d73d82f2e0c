"""Spreading work that releases the GIL over the machine's cores."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from contextvars import ContextVar
from itertools import chain, islice
from typing import TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")

_has_one_core = ContextVar("has_one_core", default=False)


def usable_cores() -> int:
    """A cluster job is often given only a few of its machine's cores."""
    if _has_one_core.get():
        return 1
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def on_one_core(work: Callable[[Item], Result], item: Item) -> Result:
    """For a thread that is one of many, so that it starts no more of its own."""
    token = _has_one_core.set(True)
    try:
        return work(item)
    finally:
        _has_one_core.reset(token)


def map_on_cores(work: Callable[[Item], Result], items: Iterable[Item]) -> Iterator[Result]:
    """Like `map`, in order, and only a little ahead of the reader so that memory stays flat."""
    cores, rest = usable_cores(), iter(items)
    first = deque(islice(rest, 2))
    # Popped, so that the first items are not held until the last is done.
    every = chain((first.popleft() for _ in range(len(first))), rest)
    if cores == 1 or len(first) < 2:
        yield from map(work, every)
        return
    with ThreadPoolExecutor(cores) as pool:
        yield from map_ahead(pool, lambda item: on_one_core(work, item), every, cores + 2)


def map_ahead(
    executor: Executor,
    work: Callable[[Item], Result],
    items: Iterable[Item],
    ahead: int,
    result_of: Callable[[Future[Result]], Result] = Future.result,
) -> Iterator[Result]:
    """In order. Whatever has not begun is dropped when the reader stops."""
    pending: deque[Future[Result]] = deque()
    try:
        for item in items:
            pending.append(executor.submit(work, item))
            if len(pending) > ahead:
                yield result_of(pending.popleft())
        while pending:
            yield result_of(pending.popleft())
    finally:
        for future in pending:
            future.cancel()


def bundles(
    items: Iterable[Item], size: Callable[[Item], float], full: float
) -> Iterator[list[Item]]:
    """Consecutive items, with each bundle closed once their sizes add up to `full`."""
    bundle: list[Item] = []
    total = 0.0
    for item in items:
        bundle.append(item)
        if (total := total + size(item)) >= full:
            yield bundle
            bundle, total = [], 0.0
    if bundle:
        yield bundle


def in_batches(items: Iterable[Item], count: int) -> Iterator[list[Item]]:
    return bundles(items, lambda _: 1, count)
