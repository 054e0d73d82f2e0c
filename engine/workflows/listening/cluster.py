"""Where work on files runs: on this machine's cores, or on the workers of a Dask cluster."""

import logging
import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import CancelledError, Future, wait
from contextlib import contextmanager
from contextvars import ContextVar
from functools import partial
from importlib.metadata import version
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from engine.encoders.sources.included import Extra
from engine.errors import VoxlensError
from engine.parallel import map_ahead, map_on_cores
from engine.progress import Progress

if TYPE_CHECKING:
    from distributed import Client

Item = TypeVar("Item")
Result = TypeVar("Result")

_DASK = Extra("distributed", "In Voxlens's folder, run: pip install '.[cluster]'")
_CONNECTING_S = 10
_TASKS_A_THREAD, _FEWEST_TASKS = 4, 256
_client: ContextVar["Client | None"] = ContextVar("client", default=None)


@contextmanager
def on_cluster(scheduler: str | None) -> Iterator[None]:
    """Within the block, the Dask cluster at this address reads and embeds the audio.

    Its workers need this version of Voxlens, and the files at the same paths. None changes nothing.
    """
    if scheduler is None:
        yield
        return
    with _connected(scheduler) as client:
        token = _client.set(client)
        try:
            yield
        finally:
            _client.reset(token)


def has_cluster() -> bool:
    return _client.get() is not None


def spread(
    work: Callable[[Sequence[Item]], Result],
    batches: Iterable[Sequence[Item]],
    file_of: Callable[[Item], Path],
    progress: Progress,
) -> Iterator[Result]:
    """`work` on each batch, in order. The batches of a worker that dies go to another."""
    if (client := _client.get()) is None:
        return map_on_cores(work, batches)
    tasks = ((batch, _sizes(map(file_of, batch))) for batch in batches)
    return _on_workers(client, partial(_checked, work, version("voxlens")), tasks, progress)


def _on_workers(
    client: "Client", work: Callable[[Item], Result], tasks: Iterable[Item], progress: Progress
) -> Iterator[Result]:
    def awaited(future: Future[Result]) -> Result:
        while not wait([future], timeout=1).done:
            if not client.nthreads():
                progress("Waiting for the cluster's workers", 0, 0)
        return future.result()

    from distributed import KilledWorker
    from distributed.client import ClosedClientError

    try:
        ahead = max(_FEWEST_TASKS, _TASKS_A_THREAD * sum(client.nthreads().values()))
        yield from map_ahead(client.get_executor(pure=False), work, tasks, ahead, awaited)
    # Dask gives a RuntimeError when its scheduler cannot import Voxlens.
    except (
        KilledWorker,
        ClosedClientError,
        CancelledError,
        OSError,
        ImportError,
        RuntimeError,
    ) as error:
        raise VoxlensError(
            "The cluster stopped, or cannot run Voxlens. Its scheduler and workers need this same "
            "Python environment, and 1 GB of memory a thread. Check its logs, then run this "
            f"again: what was finished is in the cache. Dask said: {error!r:.200}"
        ) from error


def _connected(address: str) -> "Client":
    if need := _DASK.need():
        raise VoxlensError(f"A cluster needs Dask. {need.remedy}")
    from distributed import Client

    if not address.strip():
        raise VoxlensError("The scheduler's address is empty. Give one, such as tcp://HOST:8786.")
    # It logs a traceback for each thing that the errors here say in words.
    logging.getLogger("distributed.client").setLevel(logging.CRITICAL)
    try:
        return Client(address, timeout=_CONNECTING_S, set_as_default=False)
    except (OSError, ValueError) as error:
        raise VoxlensError(
            f"No Dask scheduler answers at {address!r}. Give the address that it printed when it "
            "started, such as tcp://HOST:8786."
        ) from error


def _sizes(files: Iterable[Path]) -> dict[Path, int]:
    return {
        file: file.stat().st_size
        for file in set(files)
        if os.path.isfile(file) and os.access(file, os.R_OK)  # noqa: PTH113
    }


def _checked(
    work: Callable[[Sequence[Item]], Result],
    release: str,
    task: tuple[Sequence[Item], dict[Path, int]],
) -> Result:
    """A worker that sees other files must stop the run, or good recordings would be left out."""
    batch, sizes = task
    if (own := version("voxlens")) != release:
        raise VoxlensError(f"A worker has Voxlens {own}. Install {release} there, as it is here.")
    if unseen := sizes.items() - _sizes(sizes).items():
        raise VoxlensError(
            f"{min(unseen)[0]}: A worker of the cluster does not see this file. Keep the audio on "
            "a drive that every worker has at the same path."
        )
    return work(batch)
