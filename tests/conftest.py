import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import soundfile
from hypothesis import settings

from engine.cli.main import main

settings.register_profile("voxlens", derandomize=True, deadline=None, max_examples=40)
settings.load_profile("voxlens")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Two windows on one display take each other's focus, so one process runs all their tests."""
    for item in items:
        file = item.nodeid.split("::")[0]
        item.add_marker(pytest.mark.xdist_group("window" if "desktop_app" in file else file))


@pytest.fixture(scope="session")
def speech_data():
    folder = Path(__file__).parents[2] / "shared" / "data"
    if not folder.is_dir():
        pytest.skip("the speech corpora are not in ../shared/data")
    return folder


@pytest.fixture(scope="session", autouse=True)
def private_folders(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("VOXLENS_CACHE", str(tmp_path_factory.mktemp("cache")))
        patch.setenv("VOXLENS_MODELS", str(tmp_path_factory.mktemp("models")))
        patch.setenv("VOXLENS_LOGS", str(tmp_path_factory.mktemp("logs")))
        yield


@pytest.fixture(scope="session")
def crema(speech_data):
    """CREMA-D's table as text, with absolute paths."""
    clips = pd.read_csv(speech_data / "crema-d" / "cohort.csv", dtype=str, keep_default_na=False)
    return clips.assign(file=[str(speech_data / "crema-d" / file) for file in clips["file"]])


@pytest.fixture(scope="session")
def small_cohort(crema):
    """Twelve actors, each with eight calm clips and four angry ones."""
    actors = crema[crema["speaker"].isin(sorted(set(crema["speaker"]))[:12])]
    calm = actors[actors["emotion"] == "neutral"].groupby("speaker").head(8)
    angry = actors[actors["emotion"] == "anger"].groupby("speaker").head(4)
    return pd.concat([calm, angry]).sort_index().reset_index(drop=True)


@pytest.fixture(scope="session")
def voice(speech_data):
    """Calm and angry speech of one EmoDB actor, 10 to 18 s of each, at 16 kHz."""

    def joined(pattern):
        files = sorted((speech_data / "emodb" / "audio").glob(pattern))
        pause = np.zeros(4000, dtype=np.float32)
        clips = [soundfile.read(file, dtype="float32")[0] for file in files]
        return 0.5 * np.concatenate([part for clip in clips for part in (clip, pause)])

    return {"calm": joined("03a??N*"), "calm again": joined("03b??N*"), "angry": joined("03a??W*")}


@pytest.fixture
def command_line(monkeypatch, capfd):
    """Runs `voxlens`, and gives its exit code, output and errors."""

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["voxlens", *map(str, arguments)])
        with pytest.raises(SystemExit) as ending:
            main()
        return ending.value.code, *capfd.readouterr()

    return run
