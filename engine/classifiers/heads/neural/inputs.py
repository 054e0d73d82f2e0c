"""Features as standardised tensors, from which batches are cut."""

from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor

from engine.classifiers.examples import AnyFeatures
from engine.classifiers.frames import Frames
from engine.classifiers.scaling import Scaling, standardised


@dataclass(frozen=True)
class Inputs:
    values: Tensor
    """One row a window, or where there are `lengths`, one a frame with no padding."""
    starts: Tensor
    lengths: Tensor | None

    def __len__(self) -> int:
        return len(self.starts)

    def batch(self, rows: Tensor) -> tuple[Tensor, ...]:
        """A network's arguments: vectors, or padded frames and where the padding is."""
        if self.lengths is None:
            return (self.values.index_select(0, rows),)
        lengths = self.lengths[rows].unsqueeze(1)
        steps = torch.arange(int(lengths.max()), device=rows.device)
        places = self.starts[rows].unsqueeze(1) + torch.minimum(steps, lengths - 1)
        frames = self.values.index_select(0, places.flatten()).unflatten(0, places.shape)
        return frames, steps >= lengths


def network_inputs(
    features: AnyFeatures, most_frames: int | None, device: str, scaling: Scaling | None
) -> tuple[Inputs, Scaling]:
    """With no scaling given, it is fitted to these features."""
    frames = features if isinstance(features, Frames) else Frames.single(np.asarray(features))
    if isinstance(features, Frames):
        frames = _shortened(frames, most_frames or 1)
    if scaling is None:
        values, scaling = standardised(frames.values)
    else:
        values = scaling.apply(frames.values)
    starts, lengths = (
        torch.tensor(part, device=device) for part in (frames.starts, frames.lengths)
    )
    tensor = torch.as_tensor(values, dtype=torch.float32, device=device)
    return Inputs(tensor, starts, lengths if most_frames else None), scaling


def _shortened(frames: Frames, most: int) -> Frames:
    """Only the chosen windows' frames, with runs of neighbours averaged in the longer windows."""
    lengths = np.minimum(frames.lengths, most)
    starts = np.cumsum(lengths) - lengths
    window = np.repeat(np.arange(len(frames)), lengths)
    step = np.arange(len(window)) - starts[window]
    firsts = np.cumsum(frames.lengths) - frames.lengths
    runs = firsts[window] + step * frames.lengths[window] // lengths[window]
    # This averages in place of a copy of every frame, which could take gigabytes.
    values = torch.nn.functional.embedding_bag(
        torch.from_numpy(frames.places()),
        torch.from_numpy(np.require(frames.values, np.float32, "W")),
        torch.from_numpy(runs),
        mode="mean",
    )
    return Frames(values.numpy(), starts, lengths)
