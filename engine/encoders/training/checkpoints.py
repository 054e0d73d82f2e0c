"""All that an interrupted run needs, in one safetensors file that is whole or absent."""

from dataclasses import dataclass, field
from pathlib import Path

import safetensors
import safetensors.torch
import torch
from pydantic import TypeAdapter
from torch import Tensor, nn

from engine.encoders.training.lesson import Figures
from engine.errors import VoxlensError
from engine.files import make_durable, replacing

Tensors = dict[str, Tensor]


@dataclass
class Position:
    steps: int = 0
    epoch_loss: float = 0.0
    """The sum over the present epoch's steps so far."""
    history: list[Figures] = field(default_factory=list)
    """The first entry is from before any training."""
    kept_epoch: int = 0


@dataclass
class Run:
    lesson: nn.Module
    optimiser: torch.optim.Optimizer
    position: Position = field(default_factory=Position)
    best: Tensors = field(default_factory=dict)
    """The encoder's weights at the kept epoch, where an epoch is chosen."""

    def save(self, file: Path) -> None:
        parts = {"lesson": self.lesson.state_dict(), "best": self.best}
        parts |= {str(at): own for at, own in self.optimiser.state_dict()["state"].items()}
        tensors = {f"{part}/{name}": x for part, own in parts.items() for name, x in own.items()}
        position = TypeAdapter(Position).dump_json(self.position).decode()
        write_tensors(tensors, file, {"position": position})

    def restore(self, file: Path) -> None:
        parts: dict[str, Tensors] = {}
        try:
            with safetensors.safe_open(file, "pt") as stored:
                self.position = TypeAdapter(Position).validate_json(stored.metadata()["position"])
                for key in stored.keys():  # noqa: SIM118
                    part, _, name = key.partition("/")
                    # A copy, since Windows cannot replace a file that is still mapped.
                    parts.setdefault(part, {})[name] = stored.get_tensor(key).clone()
            self.lesson.load_state_dict(parts.pop("lesson"))
            self.best = parts.pop("best", {})
            moments = {int(at): own for at, own in parts.items()}
            self.optimiser.load_state_dict(self.optimiser.state_dict() | {"state": moments})
        except (
            safetensors.SafetensorError, OSError, LookupError, RuntimeError, TypeError, ValueError,
        ) as error:  # fmt: skip
            raise VoxlensError(
                f"{file}: The checkpoint is damaged. Delete it to train from the start."
            ) from error


def write_tensors(tensors: Tensors, file: Path, metadata: dict[str, str]) -> None:
    plain = {name: tensor.detach().cpu().contiguous() for name, tensor in tensors.items()}
    with replacing(file) as draft:
        draft.touch()
        usual_permissions = draft.stat().st_mode
        try:
            safetensors.torch.save_file(plain, draft, metadata)
        except safetensors.SafetensorError as error:
            raise OSError(str(error)) from error
        draft.chmod(usual_permissions)
        # Or a power cut could leave the new name on a file that never reached the disk.
        with draft.open("r+b") as written:
            make_durable(written)
