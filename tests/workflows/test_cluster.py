"""A real scheduler and two worker processes, on loopback."""

import socket
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest
from distributed import Client, LocalCluster, get_task_stream

import voxlens
from engine.workflows.listening import cluster as spreading
from engine.workflows.listening import hearing, steps

VOXLENS = Path(sys.executable).with_name("voxlens")


@pytest.fixture(scope="module")
def client():
    options = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "threads_per_worker": 2}
    with (
        LocalCluster(n_workers=2, **options) as cluster,
        Client(cluster, set_as_default=False) as client,
    ):
        yield client


@pytest.fixture
def table(small_cohort, tmp_path):
    (tmp_path / "bad.wav").write_text("no audio")
    rows = small_cohort[["file", "speaker"]].iloc[::4]
    bad = pd.DataFrame({"file": ["bad.wav", "gone.wav"], "speaker": "1001"})
    pd.concat([rows, bad]).to_csv(tmp_path / "cohort.csv", index=False)
    return tmp_path / "cohort.csv"


@pytest.fixture
def expected(table, tmp_path, monkeypatch):
    monkeypatch.setenv("VOXLENS_CACHE", str(tmp_path / "alone"))
    frame = voxlens.embed(table)
    monkeypatch.setenv("VOXLENS_CACHE", str(tmp_path / "together"))
    return frame


def test_the_command_gives_the_same_embeddings_and_reasons(client, table, expected):
    line = ["embed", table.name, "--out", "e.parquet", "--scheduler", client.scheduler.address]
    with get_task_stream(client) as tasks:
        subprocess.run([VOXLENS, *line], cwd=table.parent, check=True)
    pd.testing.assert_frame_equal(pd.read_parquet(table.parent / "e.parquet"), expected)
    assert (expected["reason"] != "").sum() == 2
    assert len(tasks.data) >= 3


def test_a_worker_killed_in_mid_run_loses_nothing(client, table, expected, monkeypatch):
    killed = []

    def kill_a_busy_worker(stage, done, total):
        if stage.startswith("Listening") and done and not killed:
            busy = max(client.processing().items(), key=lambda each: len(each[1]))
            killed.append(busy)
            workers = client.cluster.workers.values()
            next(each for each in workers if each.worker_address == busy[0]).process.process.kill()

    monkeypatch.setattr(hearing, "_SECONDS_A_TASK", 1)
    monkeypatch.setattr(steps, "find_speech", lambda _: pytest.fail("It ran here."))
    with voxlens.on_cluster(client.scheduler.address):
        frame = voxlens.embed(table, progress=kill_a_busy_worker)
    assert killed[0][1], "the worker had no work to lose"
    pd.testing.assert_frame_equal(frame, expected)


def test_a_file_that_a_worker_cannot_see_stops_the_run(tmp_path):
    with pytest.raises(voxlens.VoxlensError, match=r"a\.wav: A worker .* does not see"):
        spreading._checked(list, spreading.version("voxlens"), ([], {tmp_path / "a.wav": 44}))


def test_a_worker_with_other_weights_stops_the_run(client, table, monkeypatch):
    monkeypatch.setattr("engine.encoders.layered.LayeredEncoder.identity", "other weights")
    with (
        pytest.raises(voxlens.VoxlensError, match="other weights or audio libraries"),
        voxlens.on_cluster(client.scheduler.address),
    ):
        voxlens.embed(table)


def test_a_scheduler_that_does_not_answer_is_named(monkeypatch):
    monkeypatch.setattr(spreading, "_CONNECTING_S", 0.2)
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{closed.getsockname()[1]}"
        with pytest.raises(voxlens.VoxlensError, match=address), voxlens.on_cluster(address):
            pass
