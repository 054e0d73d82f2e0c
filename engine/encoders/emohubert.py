"""emoHuBERT. No weights were published, so the name stands for the user's own fine-tuning."""

from dataclasses import dataclass
from pathlib import Path

from engine.encoders.layers import Layers
from engine.encoders.sources.model_folder import ModelFolder
from engine.encoders.sources.own_checkpoints import OwnEncoder
from engine.encoders.training.added import AddedCheckpoint
from engine.encoders.training.folder import FINETUNED, WEIGHTS, Options


@dataclass(frozen=True)
class EmoHubert(OwnEncoder):
    @property
    def description(self) -> str:
        absent = "a HuBERT that you fine-tune on emotions (mean of its last layer)"
        return absent if self.weights.need() else super().description


def _from_hubert(options: Options) -> bool:
    return str(options.get("encoder")).startswith("hubert-")


def _check(folder: Path) -> None:
    shape = ModelFolder(folder).shape()
    shape.network(folder / WEIGHTS, shape.blocks)


EMOHUBERT = EmoHubert(
    AddedCheckpoint("emohubert", FINETUNED, "TABLE --target emotion", _from_hubert, _check),
    Layers("last", plain_mean=True),
)
