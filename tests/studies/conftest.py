import numpy as np
import pytest
import soundfile

from engine.study.store.study import create_study


@pytest.fixture
def sound(tmp_path):
    """Writes a short file of noise that is unlike every other name's."""

    def write(name, seed=None):
        path = tmp_path / "originals" / name
        path.parent.mkdir(parents=True, exist_ok=True)
        noise = np.random.default_rng(seed or list(name.encode())).uniform(-0.1, 0.1, 8000)
        soundfile.write(path, noise, 8000, format="WAV")
        return path

    return write


@pytest.fixture
def study(tmp_path):
    with create_study(tmp_path / "study") as opened:
        yield opened
