"""Hybrid BYOL-S/CvT: the published one, and those that users pre-train."""

import hashlib
from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache, partial
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from engine.audio.samples import SPEECH_RATE, Samples
from engine.encoders.networks.batching import batches_by_length, even_pieces
from engine.encoders.networks.byols_shape import ByolsShape, read_shape
from engine.encoders.networks.placement import Placement
from engine.encoders.networks.runtimes import Inputs
from engine.encoders.sources.byols import ALPHA_2, PublishedByols
from engine.encoders.sources.model_folder import file_checksum
from engine.encoders.sources.own_checkpoints import FolderCheckpoint
from engine.encoders.training.added import AddedCheckpoint
from engine.encoders.training.folder import PRETRAINED, WEIGHTS, described, heard_in
from engine.errors import VoxlensError
from engine.parallel import map_on_cores
from engine.progress import Progress, ignore_progress
from engine.segmentation.windows import Window

_LONGEST = 30 * SPEECH_RATE
"""Attention's time grows with the square of the length."""
_POOLING = "mean plus maximum over time"
# Raise it when a change to the network or its input moves embeddings. A test pins them to it.
_DEFINITION = 1


class _Byols(ABC):
    weights: PublishedByols | FolderCheckpoint

    @property
    @abstractmethod
    def shape(self) -> ByolsShape: ...

    @property
    @abstractmethod
    def identity(self) -> str: ...

    @property
    def width(self) -> int:
        return self.shape.width

    @property
    def frame_width(self) -> int:
        return self.shape.width

    def is_prepared(self) -> bool:
        return not self.weights.need()

    def prepare(self, progress: Progress) -> None:
        self.weights.fetch(progress)

    def embed(self, windows: Sequence[Window]) -> NDArray[np.float32]:
        embeddings = np.empty((len(windows), self.width), dtype=np.float32)
        for index, frames in self._frames(windows):
            embeddings[index] = frames.mean(axis=0) + frames.max(axis=0)
        return embeddings

    def frames(self, windows: Sequence[Window]) -> list[NDArray[np.float32]]:
        """One every 160 ms."""
        frames = dict(self._frames(windows))
        return [frames[index] for index in range(len(windows))]

    def _frames(self, windows: Sequence[Window]) -> Iterator[tuple[int, NDArray[np.float32]]]:
        """Each window's, as soon as they are whole. Padding would be heard, so there is none."""
        shape = self.shape
        runtime = _placement(self.weights.fetch(ignore_progress), shape, self.identity).runtime()
        parts = [even_pieces(len(window.samples), _LONGEST) for window in windows]
        places = [(index, part) for index, own in enumerate(parts) for part in own]
        pieces = [windows[index].samples[part] for index, part in places]
        batches = batches_by_length(list(map(len, pieces)), 1, round(runtime.batch_s * SPEECH_RATE))
        clips = ([pieces[at] for at in batch.members] for batch in batches)
        outputs = runtime.run(map_on_cores(partial(_inputs, shape), clips))
        done: dict[int, dict[int, NDArray[np.float32]]] = defaultdict(dict)
        for batch, output in zip(batches, outputs, strict=True):
            for at, frames in zip(batch.members, output, strict=True):
                index = places[at][0]
                done[index][at] = frames
                if len(done[index]) == len(parts[index]):
                    yield index, np.concatenate([own for _, own in sorted(done.pop(index).items())])


@dataclass(frozen=True)
class PublishedHybridByols(_Byols):
    weights: PublishedByols

    description = f"the published Hybrid BYOL-S/CvT ({_POOLING})"

    @property
    def shape(self) -> ByolsShape:
        return ByolsShape()

    @property
    def identity(self) -> str:
        return f"{self.weights.name}-{self.weights.blob[:12]}-d{_DEFINITION}"


@dataclass(frozen=True)
class OwnByols(_Byols):
    weights: FolderCheckpoint

    @property
    def description(self) -> str:
        return f"{described(self.weights.folder.path, 'your own BYOL-S/CvT')} ({_POOLING})"

    @property
    def shape(self) -> ByolsShape:
        return read_shape(self.weights.fetch(ignore_progress).parent)

    @property
    def identity(self) -> str:
        content = file_checksum(self.weights.fetch(ignore_progress)) + self.shape.model_dump_json()
        return f"byols-own-{hashlib.sha256(content.encode()).hexdigest()[:12]}-d{_DEFINITION}"

    @property
    def heard(self) -> NDArray[np.uint64]:
        return heard_in(self.weights.folder.path)


def holds_byols(checkpoint: FolderCheckpoint) -> bool:
    try:
        read_shape(checkpoint.folder.path)
    except VoxlensError:
        return False
    return True


def _inputs(shape: ByolsShape, clips: Sequence[Samples]) -> Inputs:
    return {"spectra": np.stack([shape.spectrum(clip) for clip in clips])}


@lru_cache(maxsize=2)
def _placement(weights: Path, shape: ByolsShape, identity: str) -> Placement:
    """Kept by its identity too, so that weights which are replaced are loaded again."""
    from engine.encoders.networks.byols import load_network

    return Placement(partial(load_network, weights, shape), partial(_inputs, shape))


def _check(folder: Path) -> None:
    from engine.encoders.networks.byols import load_network

    load_network(folder / WEIGHTS, read_shape(folder))


BYOLS = PublishedHybridByols(PublishedByols())
BYOLS_ALPHA_2 = OwnByols(
    AddedCheckpoint(
        ALPHA_2, PRETRAINED, "INPUT... --alpha 2", lambda options: options.get("alpha") == 2, _check
    )
)
