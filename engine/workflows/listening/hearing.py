"""Filling one cache with all that some recordings lack, and reading it back."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain, pairwise, repeat
from math import inf

import numpy as np

from engine.audio.samples import SPEECH_RATE
from engine.encoders.device import Device, arithmetic, device_for
from engine.errors import VoxlensError
from engine.parallel import bundles, in_batches, on_one_core
from engine.progress import Progress, ignore_progress
from engine.study.cache import Arrays, Cache
from engine.study.recordings import Recording
from engine.workflows.listening.chapters import (
    Division,
    chapters_of,
    divisions_of,
    join_speech,
    join_traits,
)
from engine.workflows.listening.cluster import has_cluster, spread
from engine.workflows.listening.plan import Plan, Request, Slot
from engine.workflows.listening.steps import Heard, listen

_RECORDINGS_A_BATCH = 64
_SECONDS_A_TASK = 300
_ERASED = "Its analysis was erased while this ran, as a withdrawal does."
_UNDIVIDED = Division()


@dataclass
class Source:
    """A recording, and where its entries are."""

    checksum: bytes
    recording: Recording
    keys: dict[Slot, bytes]
    division: Division = _UNDIVIDED
    chapter_keys: Sequence[dict[Slot, bytes]] = ()
    """Of a long recording. Entries that its chapters have are never kept whole."""
    failure: str = ""


class Hearing:
    def __init__(self, cache: Cache, plan: Plan, progress: Progress) -> None:
        self._cache, self._plan, self._progress = cache, plan, progress
        self._arithmetics = [arithmetic("cpu")]
        self._failures: dict[bytes, str] = {}

    def complete(self, sources: Sequence[Source]) -> None:
        """Each group of entries is kept as soon as it is made, so that a run can resume."""
        unfinished = [each for each in sources if not all(map(self._has, each.keys.values()))]
        self._divide(unfinished)
        requests = self._lacking(each for source in unfinished for each in self._requests(source))
        device = "cuda" if has_cluster() else device_for(sum(each.seconds for each in requests))
        if device == "cuda":
            self._arithmetics.append(arithmetic(device))
            requests = self._lacking(requests)
        if not requests:
            return
        done = 0
        self._progress("Listening to the recordings", done, len(requests))
        for heard in self._listen(requests, device):
            mark = heard.arithmetic.encode()
            self._cache.put({key + mark: arrays for key, arrays in heard.entries.items()})
            self._failures |= heard.failures
            done += heard.requests
            self._progress("Listening to the recordings", done, len(requests))

    def entries(self, source: Source) -> tuple[dict[Slot, Arrays], str] | str:
        """With the arithmetic that made them; or else why there are none."""
        if source.failure:
            return source.failure
        entries, used = {}, self._arithmetics[0]
        for slot, whole in source.keys.items():
            keys = [each[slot] for each in source.chapter_keys if slot in each]
            pieces = []
            for key in keys or [whole]:
                if (found := self._get(key)) is None:
                    return self._failures.get(key, _ERASED)
                pieces.append(found[0])
                used = max(used, found[1], key=self._arithmetics.index)
            join = join_traits if slot is None else join_speech
            entries[slot] = join(pieces, source.division.edges) if keys else pieces[0]
        return entries, used

    def _divide(self, sources: Sequence[Source]) -> None:
        """Only a long recording's are kept: a short one's cost no more than its header."""
        unknown = []
        for source in sources:
            if (entry := self._cache.get(_division_key(source))) is None:
                unknown.append(source)
            else:
                source.division = Division(*(entry[name].tolist() for name in Division._fields))
        batches = in_batches(map(_portable, unknown), _RECORDINGS_A_BATCH)
        found = spread(divisions_of, batches, lambda recording: recording.path, self._progress)
        long = {}
        for source, division in zip(unknown, chain.from_iterable(found), strict=True):
            if isinstance(division, str):
                source.failure = division
                continue
            source.division = division
            if len(division.edges) > 2:
                parts = division._asdict().items()
                long[_division_key(source)] = {name: np.array(each) for name, each in parts}
        self._cache.put(long)

    def _requests(self, source: Source) -> Iterator[Request]:
        if source.failure:
            return
        recording, whole = _portable(source), source.keys
        edges, most_gain = source.division
        if len(edges) > 2:
            by_chapter = self._plan.by_chapter & whole.keys()
            whole = {slot: key for slot, key in whole.items() if slot not in by_chapter}
            chapters = chapters_of(recording, edges)
            keys = [self._plan.keys(source.checksum, chapter) for chapter in chapters]
            mark = f"gain {most_gain}".encode()
            source.chapter_keys = [
                {slot: each[slot] + mark for slot in by_chapter} for each in keys
            ]
            seconds = [(last - first) / SPEECH_RATE for first, last in pairwise(edges)]
            yield from map(Request, chapters, source.chapter_keys, seconds, repeat(most_gain))
        yield Request(recording, whole, edges[-1] / SPEECH_RATE)

    def _lacking(self, requests: Iterable[Request]) -> list[Request]:
        """With only the entries that the cache lacks, each once."""
        lacking, seen = [], set[bytes]()
        for request in requests:
            keys = request.keys.items()
            if own := {slot: key for slot, key in keys if key not in seen and not self._has(key)}:
                seen.update(own.values())
                lacking.append(request._replace(keys=own))
        return lacking

    def _listen(self, requests: Sequence[Request], device: Device) -> Iterator[Heard]:
        if not has_cluster():
            return listen(requests, self._plan, device, self._progress)
        batches = bundles(requests, lambda request: request.seconds, _SECONDS_A_TASK)
        work = partial(_listen_on_worker, self._plan)
        done = spread(work, batches, lambda request: request.recording.path, self._progress)
        return (heard for some in done for heard in some)

    def _has(self, key: bytes) -> bool:
        return any(self._cache.has(key + each.encode()) for each in self._arithmetics)

    def _get(self, key: bytes) -> tuple[Arrays, str] | None:
        for each in self._arithmetics:
            if (arrays := self._cache.get(key + each.encode())) is not None:
                return arrays, each
        return None


def _division_key(source: Source) -> bytes:
    return source.keys[0] + b"division"


def _portable(source: Source) -> Recording:
    """A cluster's workers have other working folders."""
    return replace(source.recording, path=source.recording.path.absolute())


def _listen_on_worker(plan: Plan, requests: Sequence[Request]) -> list[Heard]:
    # The plan arrives with the sender's settings; a copy works them out here.
    if replace(plan).settings != plan.settings:
        raise VoxlensError(
            "A worker of the cluster has other weights or audio libraries than this machine, so "
            "its embeddings would differ. Run the workers from this same Python environment."
        )
    device = device_for(inf)

    def hear(some: Sequence[Request]) -> list[Heard]:
        return list(listen(some, plan, device, ignore_progress))

    # Dask runs a task on each core, but a GPU needs all of them to feed it.
    return hear(requests) if device == "cuda" else on_one_core(hear, requests)
