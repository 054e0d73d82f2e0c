import json
import shutil
import subprocess
import sys
from importlib.util import find_spec

import pytest

from engine.encoders import whisper
from engine.encoders.graphics_card import DeviceStatus
from engine.progress import ignore_progress
from engine.workflows.doctor import checkup, disk, gpu, libraries, weights
from engine.workflows.doctor.probing import Probe, run_probes


def statuses(checks):
    return {each.name: each.status for each in checks}


def test_a_library_that_crashes_hangs_or_raises_does_not_stop_the_rest(tmp_path, monkeypatch):
    (tmp_path / "crashes.py").write_text("import os; os.kill(os.getpid(), 9)")
    (tmp_path / "hangs.py").write_text("import ctypes; ctypes.PyDLL(None).sleep(600)")
    (tmp_path / "raises.py").write_text("print('noise'); raise OSError('libgone.so')")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    function = f"{libraries.__name__}:check_library"
    probes = [
        Probe(name, function, "Reinstall.", [name], patience_s=0.3 if name == "hangs" else 60)
        for name in ("crashes", "hangs", "raises", "tqdm")
    ]
    crashed, hung, raised, fine = run_probes("", probes, ignore_progress)
    assert [each.status for each in (crashed, hung, raised, fine)] == [*["problem"] * 3, "ok"]
    assert "crashed" in crashed.finding
    assert "no answer" in hung.finding
    assert "libgone.so" in raised.finding
    assert raised.remedy == "Reinstall."


def test_every_required_library_is_tried_under_a_name_that_exists():
    names = [probe.name for probe in libraries.library_probes()]
    assert {"torch", "av", "soundfile", "onnxruntime"} <= set(names)
    for name in names:
        assert find_spec(libraries._MODULES.get(name, name.replace("-", "_")).split(".")[0]), name


def test_the_command_exits_1_for_a_problem_and_0_for_notes(command_line, tmp_path, monkeypatch):
    monkeypatch.setattr(checkup, "run_probes", lambda *_: [])
    monkeypatch.setattr(disk, "AMPLE", 10**18)
    code, output, _ = command_line("doctor")
    assert (code, output.splitlines()[-1]) == (0, "Voxlens works on this computer, with 4 notes.")
    (tmp_path / "file").touch()
    monkeypatch.setenv("VOXLENS_CACHE", str(tmp_path / "file" / "cache"))
    code, output, _ = command_line("doctor", "--json")
    (problem,) = [each for each in json.loads(output)["checks"] if each["status"] == "problem"]
    assert (code, problem["name"]) == (1, "Cache")
    assert "VOXLENS_CACHE" in problem["remedy"]


def test_the_doctor_itself_loads_no_native_library():
    script = "import sys, voxlens; voxlens.doctor; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert not {"numpy", "onnxruntime", "PySide6", "sounddevice", "torch"} & set(loaded)


def test_missing_and_damaged_weights_are_problems_and_nothing_is_fetched(tmp_path, monkeypatch):
    monkeypatch.setenv("VOXLENS_WEIGHTS", str(tmp_path / "weights"))
    (missing,) = weights.check_scoring()
    assert missing.status == "problem"
    assert "voxlens models get whisper-tiny" in missing.remedy
    assert not (tmp_path / "weights").exists()
    whisper.TINY.weights.path.parent.mkdir(parents=True)
    whisper.TINY.weights.path.write_bytes(b"rot")
    assert statuses(weights.check_checksums()) == {"whisper-tiny": "problem"}


def test_the_demo_is_really_scored(tmp_path, monkeypatch):
    monkeypatch.setenv("VOXLENS_CACHE", str(tmp_path))
    whisper.TINY.prepare(ignore_progress)
    assert statuses(weights.check_scoring()) == {"Scoring": "ok"}


def test_a_full_disk_is_a_problem(monkeypatch):
    usage = shutil.disk_usage(".")._replace(free=1000)
    monkeypatch.setattr(shutil, "disk_usage", lambda _: usage)
    assert set(statuses(disk.check_disk()).values()) == {"problem"}


@pytest.mark.parametrize(
    ("driver", "words"),
    [
        (DeviceStatus(), "No NVIDIA GPU"),
        (DeviceStatus(card="Toy card"), "Toy card is not used: torch is built for the CPU"),
        (DeviceStatus(fault="The driver is broken."), "driver is broken"),
    ],
)
def test_no_usable_gpu_is_only_a_note(driver, words, monkeypatch):
    monkeypatch.delenv("VOXLENS_DEVICE", raising=False)
    monkeypatch.setattr(gpu, "ask_driver", lambda: driver)
    monkeypatch.setattr("torch.version.cuda", None)
    (check,) = gpu.check_gpu()
    assert check.status == "note"
    assert words in check.finding
