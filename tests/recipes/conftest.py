from dataclasses import dataclass, field

import numpy as np
import pytest

from engine.classifiers import recipe


@dataclass
class Spectra:
    """Stands in for any encoder: band levels every 80 ms. It counts the windows that it hears."""

    identity: str
    heard: np.ndarray = field(default_factory=lambda: np.zeros(0, dtype=np.uint64))
    windows: int = 0
    description = "band levels"
    width = frame_width = 16

    @property
    def weights(self):
        return self

    def need(self):
        return None

    def prepare(self, progress):
        pass

    def embed(self, windows):
        return np.array([own.mean(axis=0) for own in self.frames(windows)])

    def frames(self, windows):
        self.windows += len(windows)
        return [self._levels(window.samples) for window in windows]

    def _levels(self, samples):
        blocks = samples[: len(samples) // 1280 * 1280].reshape(-1, 1280)
        power = np.abs(np.fft.rfft(blocks))[:, :320].reshape(-1, 16, 20) ** 2
        return np.log(power.mean(axis=2) + 1e-6).astype(np.float32)


@pytest.fixture
def stand_ins(monkeypatch):
    """By name, in place of every encoder."""

    class ByName(dict):
        def __missing__(self, name):
            return self.setdefault(name, Spectra(f"stand-in for {name}"))

    encoders = ByName()
    monkeypatch.setattr(recipe, "find_encoder", encoders.__getitem__)
    return encoders


@pytest.fixture
def written(tmp_path):
    def write(content, name=None):
        path = tmp_path / (name or ("ours.toml" if isinstance(content, str) else "cohort.csv"))
        path.write_text(content if isinstance(content, str) else content.to_csv(index=False))
        return path

    return write
