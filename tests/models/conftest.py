import shutil

import pytest

from engine.workflows.protocol.training import train_on_protocol
from tests.models.lab import ACTORS, record_study


@pytest.fixture(autouse=True)
def library(tmp_path, monkeypatch):
    monkeypatch.setenv("VOXLENS_MODELS", str(tmp_path / "library"))
    return tmp_path / "library"


@pytest.fixture(scope="session")
def pilot(speech_data, tmp_path_factory):
    """Five people, always easy before load, one of whom skipped a twin; and its training."""
    folder = record_study(
        tmp_path_factory.mktemp("lab") / "Pilot",
        speech_data,
        ACTORS,
        counterbalanced=False,
        skipped=[("Zelda", "counting")],
    )
    return folder, train_on_protocol(folder, out=folder.parent / "out")


@pytest.fixture
def trained(pilot):
    return pilot[1]


@pytest.fixture
def folder(pilot, tmp_path):
    """A copy of the trained study, to change."""
    return shutil.copytree(pilot[0], tmp_path / "Pilot")
