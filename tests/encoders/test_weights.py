import hashlib
import subprocess
import sys
from subprocess import PIPE

import pytest
from huggingface_hub import constants

from engine.encoders.weights import PublishedWeights
from engine.errors import MissingWeightsError, VoxlensError
from engine.locations import weights_folder
from engine.progress import ignore_progress
from engine.workflows.weights import list_weights

pytestmark = pytest.mark.usefixtures("no_weights_yet")
CONTENT = bytes(25_000_000)
WEIGHTS = PublishedWeights(
    "toy", "maker/toy", "0" * 40, hashlib.sha256(CONTENT).hexdigest(), len(CONTENT), "MIT"
)


def test_a_download_reports_progress_and_leaves_only_the_file(hub):
    hub.files = {"model.safetensors": CONTENT}
    steps = []
    path = WEIGHTS.fetch(lambda stage, done, total: steps.append((done, total)))
    assert path.read_bytes() == CONTENT
    assert list(path.parent.iterdir()) == [path]
    assert steps == sorted(steps)
    assert len(set(steps)) > 2
    assert steps[-1] == (25, 25)


def test_a_download_with_another_checksum_is_not_kept(hub):
    hub.files = {"model.safetensors": b"other weights"}
    with pytest.raises(VoxlensError, match="checksum differs"):
        WEIGHTS.fetch(ignore_progress)
    assert not WEIGHTS.path.exists()


def test_with_no_network_the_message_says_how_to_add_a_file(monkeypatch):
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", True)
    with pytest.raises(MissingWeightsError, match=r"could not be reached.*voxlens models add toy"):
        WEIGHTS.fetch(ignore_progress)


def test_only_the_published_file_can_be_added(tmp_path):
    (tmp_path / "model.safetensors").write_bytes(b"other weights")
    with pytest.raises(VoxlensError, match="checksum differs"):
        WEIGHTS.add(tmp_path)
    (tmp_path / "model.safetensors").write_bytes(CONTENT)
    WEIGHTS.add(tmp_path)
    assert WEIGHTS.fetch(ignore_progress).read_bytes() == CONTENT


def test_a_killed_download_is_swept_away_and_a_living_one_is_not():
    script = """
from engine.encoders.sources.drafts import drafting
from engine.locations import weights_folder
with drafting(weights_folder() / "toy" / "model.safetensors") as draft:
    draft.write_text("partial")
    print(flush=True)
    input()
"""

    def files():
        list_weights()
        return [file.name for file in weights_folder().rglob("*") if file.is_file()]

    with subprocess.Popen([sys.executable, "-c", script], stdin=PIPE, stdout=PIPE) as process:
        process.stdout.readline()
        while_alive = files()
        process.kill()
    assert "model.safetensors" in while_alive
    assert files() == []
