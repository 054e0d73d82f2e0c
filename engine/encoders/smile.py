"""The eGeMAPS and ComParE feature sets, from the openSMILE that the user has installed."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from importlib.metadata import version
from typing import Any

import numpy as np
from numpy.typing import NDArray

from engine.audio.samples import SPEECH_RATE
from engine.encoders.protocol import NothingToPrepare
from engine.encoders.sources.included import Extra, Included, require
from engine.segmentation.windows import Window

OPENSMILE = Extra(
    "opensmile",
    "Install openSMILE where Voxlens is installed: pip install opensmile. Its licence allows "
    "research and teaching, and bars products, even free ones.",
)
_LICENCE = "audEERING research licence"
# With less, openSMILE gives no numbers.
_SHORTEST = SPEECH_RATE // 5
_LOUDEST = 32767 / 32768
# Raise it when a change to the code here moves the features.
_DEFINITION = 1


@dataclass(frozen=True)
class SmileEncoder(NothingToPrepare):
    """An embedding is the set's functionals. Its frames are the descriptors that they sum up."""

    weights: Included
    feature_set: str
    width: int
    frame_width: int

    @property
    def description(self) -> str:
        return f"the {self.width:,} functionals of openSMILE's {self.feature_set} set"

    @property
    def identity(self) -> str:
        require(self.weights)
        release = ".".join(version("opensmile").split(".")[:2])
        return f"{self.weights.name}-opensmile{release}-d{_DEFINITION}"

    def columns(self) -> list[str]:
        require(self.weights)
        return list(_extractor(self.feature_set, "Functionals").feature_names)

    def measured(self, embeddings: NDArray[np.float32]) -> NDArray[np.float32]:
        """openSMILE's own zeros are part of the published sets."""
        return embeddings

    def embed(self, windows: Sequence[Window]) -> NDArray[np.float32]:
        rows = [self._extract(window, "Functionals") for window in windows]
        return np.array(rows, dtype=np.float32).reshape(-1, self.width)

    def frames(self, windows: Sequence[Window]) -> list[NDArray[np.float32]]:
        return [self._extract(window, "LowLevelDescriptors") for window in windows]

    def _extract(self, window: Window, level: str) -> NDArray[np.float32]:
        require(self.weights)
        samples = np.pad(window.samples, (0, max(0, _SHORTEST - len(window.samples))))
        # openSMILE takes 16 bits, in which a sample past full scale would wrap around.
        features = _extractor(self.feature_set, level)(samples.clip(-1, _LOUDEST), SPEECH_RATE)
        return np.nan_to_num(np.ascontiguousarray(features[0].T), posinf=0, neginf=0)


@cache
def _extractor(feature_set: str, level: str) -> Any:
    import opensmile

    return opensmile.Smile(opensmile.FeatureSet[feature_set], opensmile.FeatureLevel[level])


EGEMAPS = SmileEncoder(Included("egemaps", _LICENCE, OPENSMILE), "eGeMAPSv02", 88, 25)
COMPARE = SmileEncoder(Included("compare", _LICENCE, OPENSMILE), "ComParE_2016", 6373, 65)
