"""Every layer of a HuBERT, wav2vec2 or WavLM, trained to name each clip's class."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import torch
from numpy.random import Generator
from torch import Tensor, nn
from torch.nn import functional

from engine.encoders.networks.architectures import Wav2VecShape
from engine.encoders.sources.model_folder import CONFIG, PREPROCESSOR
from engine.encoders.training.clips import Clip, even_batches
from engine.encoders.training.folder import write_text
from engine.encoders.training.lesson import Batch, Figures, Lesson

_PREPROCESSING = {"do_normalize", "sampling_rate"}
_POSITIONS = "encoder.pos_conv_embed.conv"
_HEAD_RATE = 1e-3
_WARM_UP = 0.1
_LENGTH_JITTER = 0.1


class Finetuning(Lesson):
    chosen_by = "uar"

    def __init__(
        self, weights: Path, shape: Wav2VecShape, counts: Sequence[int], size: int, rate: float
    ) -> None:
        """`counts` are the training clips of each class, and `size` is a batch's."""
        super().__init__()
        self._shape, self._batch_size, self._rate = shape, size, rate
        self.encoder = _trainable(weights, shape)
        self.head = nn.Linear(shape.width, len(counts))
        self.class_weights = nn.Buffer(sum(counts) / (len(counts) * torch.tensor(counts)))

    def parameter_groups(self) -> list[dict[str, Any]]:
        return [
            {"params": self.encoder.parameters(), "lr": self._rate, "weight_decay": 0.01},
            {"params": self.head.parameters(), "lr": max(_HEAD_RATE, self._rate)},
        ]

    def rate(self, share: float) -> float:
        return min(share / _WARM_UP, (1 - share) / (1 - _WARM_UP))

    def batches(self, clips: Sequence[Clip], random: Generator) -> list[list[Clip]]:
        """Of like lengths, since the base models hear padding and so must be cropped instead."""
        jitter = random.uniform(1, 1 + _LENGTH_JITTER, len(clips))
        order = np.argsort([clip.span.length for clip in clips] * jitter)
        batches = even_batches(clips, order, self._batch_size)
        return [batches[at] for at in random.permutation(len(batches))]

    def validation_batches(self, clips: Sequence[Clip], random: Generator) -> list[list[Clip]]:
        return [[clip] for clip in clips]

    def load(self, clips: Sequence[Clip], random: Generator) -> Batch:
        length = min(clip.span.length for clip in clips)
        lacking = max(0, self._shape.shortest - length)
        crops = []
        for clip in clips:
            start = random.integers(clip.span.length - length + 1)
            crop = np.pad(clip.read().samples[start : start + length], (0, lacking))
            crops.append(self._shape.heard(crop))
        return {
            "samples": torch.from_numpy(np.stack(crops, dtype=np.float32)),
            "labels": torch.tensor([clip.label for clip in clips]),
        }

    def loss(self, batch: Batch) -> Tensor:
        return (self.observe(batch)["loss"] * self.class_weights[batch["labels"]]).mean()

    def observe(self, batch: Batch) -> Batch:
        scores = self.head(self.encoder(batch["samples"]).last_hidden_state.mean(1))
        labels = batch["labels"]
        return {
            "loss": functional.cross_entropy(scores, labels, reduction="none"),
            "uar": (scores.argmax(1) == labels).float(),
            "labels": labels,
        }

    def figures(self, observed: Batch) -> Figures:
        """Each class counts the same."""
        classes = [observed["labels"] == each for each in observed["labels"].unique()]
        return {
            name: float(np.mean([observed[name][own].mean().item() for own in classes]))
            for name in ("loss", "uar")
        }

    def write_settings(self, folder: Path) -> None:
        """As transformers saves them, so that the folder serves there too."""
        extractor = {"feature_extractor_type": "Wav2Vec2FeatureExtractor"}
        extractor |= self._shape.model_dump(include=_PREPROCESSING)
        write_text(folder / PREPROCESSOR, json.dumps(extractor, indent=2))
        write_text(folder / CONFIG, json.dumps(_settings(self._shape), indent=2))


def _settings(shape: Wav2VecShape) -> dict[str, Any]:
    """No masking: not every published checkpoint has the vector that stands for a masked frame."""
    plain = {"mask_time_prob": 0.0, "layerdrop": 0.0}
    return shape.model_dump(by_alias=True, exclude=_PREPROCESSING) | plain


def _trainable(weights: Path, shape: Wav2VecShape) -> nn.Module:
    """transformers' own network, for its dropout and its names, built from checked settings."""
    from transformers import AutoConfig, AutoModel

    state = shape.network(weights, shape.blocks).state_dict()
    if not shape.conv_pos_batch_norm:
        # Ours has multiplied out what training keeps apart: a length and a direction.
        weight = state.pop(f"{_POSITIONS}.weight")
        length = torch.linalg.vector_norm(weight, dim=(0, 1), keepdim=True)
        for at, part in enumerate([length, weight]):
            state[f"{_POSITIONS}.parametrizations.weight.original{at}"] = part
    network = AutoModel.from_config(AutoConfig.for_model(**_settings(shape)))
    network.load_state_dict(state)
    return network
