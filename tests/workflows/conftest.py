import pytest
import soundfile


@pytest.fixture
def save(tmp_path):
    def write(name, samples, rate=16000, subtype="PCM_16"):
        soundfile.write(tmp_path / name, samples, rate, subtype)
        return tmp_path / name

    return write


@pytest.fixture
def calm(save, voice):
    return save("calm.wav", voice["calm"])
