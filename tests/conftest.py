from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("voxlens", derandomize=True, deadline=None, max_examples=40)
settings.load_profile("voxlens")


@pytest.fixture(scope="session")
def speech_data():
    folder = Path(__file__).parents[2] / "shared" / "data"
    if not folder.is_dir():
        pytest.skip("the speech corpora are not in ../shared/data")
    return folder


@pytest.fixture(scope="session", autouse=True)
def private_cache(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("VOXLENS_CACHE", str(tmp_path_factory.mktemp("cache")))
        yield
