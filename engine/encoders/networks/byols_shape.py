"""What sets one BYOL-S apart from another, besides its weights."""

from pathlib import Path
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray
from pydantic import BaseModel, Field, ValidationError

from engine.audio.samples import Samples
from engine.encoders.networks.byols_spectra import BANDS, log_mel
from engine.encoders.sources.model_folder import CONFIG
from engine.errors import VoxlensError
from engine.text import read_bytes

_BANDS_LEFT = BANDS // 16


class Stage(NamedTuple):
    width: int
    heads: int
    kernel: int
    stride: int


_STAGES = {
    "full": (Stage(64, 1, 7, 4), Stage(256, 3, 3, 2), Stage(512, 6, 3, 2)),
    "small": (Stage(16, 1, 7, 4), Stage(32, 1, 3, 2), Stage(64, 1, 3, 2)),
}


class ByolsShape(BaseModel, frozen=True, extra="forbid", allow_inf_nan=False):
    """The config.json of a pre-trained folder. The defaults are the published model's."""

    model_type: Literal["byols"] = "byols"
    size: Literal["full", "small"] = "full"
    # The stress paper's. The publisher's code takes them from whichever clips come together.
    mean: float = -6.2106
    deviation: float = Field(default=3.8089, gt=0)

    @property
    def stages(self) -> tuple[Stage, ...]:
        return _STAGES[self.size]

    @property
    def width(self) -> int:
        return _BANDS_LEFT * self.stages[-1].width

    def spectrum(self, samples: Samples) -> NDArray[np.float32]:
        return (log_mel(samples) - self.mean) / self.deviation


def read_shape(folder: Path) -> ByolsShape:
    try:
        return ByolsShape.model_validate_json(read_bytes(folder / CONFIG))
    except ValidationError as error:
        raise VoxlensError(
            f"{folder / CONFIG}: These are not the settings of a BYOL-S. Give a folder that "
            "`voxlens models pretrain` wrote."
        ) from error
