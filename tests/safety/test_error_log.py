import json
import runpy
import subprocess
import sys
from pathlib import Path

import pytest

from engine.faults import log
from engine.faults.crashes import take_earlier_crashes
from engine.faults.traces import trace_of, trace_of_crash
from engine.locations import crashes_folder

SECRETS = ("Amélie", "lie_P017", "P017", str(Path.home()) + "/", sys.prefix)
SCRIPT = """
import json
class P017Error(ValueError): pass
def Amélie_P017():
    try:
        try:
            open("/data/Amélie/P017.wav")
        except OSError as error:
            error.add_note("P017")
            raise P017Error("Amélie") from error
    except ValueError:
        try:
            json.loads("P017")
        except ValueError as error:
            named = type("Amélie", (KeyError,), {"__module__": "json"})
            raise ExceptionGroup("P017", [named("P017"), SyntaxError("x", ("P017", 1, 1, "P017"))])
exec(compile("Amélie_P017()", "<P017>", "exec"))
"""


@pytest.fixture(autouse=True)
def logs(tmp_path, monkeypatch):
    monkeypatch.setenv("VOXLENS_LOGS", str(tmp_path / "logs"))
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    return tmp_path / "logs"


@pytest.fixture
def script(tmp_path):
    (tmp_path / "Amélie").mkdir()
    (file := tmp_path / "Amélie" / "P017.py").write_text(SCRIPT, encoding="utf-8")
    return file


def test_a_commands_bug_is_logged_with_its_whole_chain_and_no_ones_name(
    command_line, script, logs, monkeypatch
):
    monkeypatch.setattr("engine.workflows.weights.list_weights", lambda: runpy.run_path(script))
    code, _, errors = command_line("models", "list")
    assert code == 1
    assert str(logs / "errors.log") in errors
    assert "Traceback" not in errors
    text = (logs / "errors.log").read_text(encoding="utf-8")
    assert not [secret for secret in SECRETS if secret in text]
    assert [line for line in text.splitlines()[3:] if line[:1].strip()] == [
        "ExceptionGroup",
        "While handling json.decoder.JSONDecodeError",
        "In a group: KeyError",
        "In a group: SyntaxError",
        "While handling StopIteration",
        "While handling ValueError",
        "Caused by FileNotFoundError",
    ]
    assert "\n  engine/cli/models.py:" in text
    assert "\n  json/decoder.py:" in text


def test_a_chain_that_loops_ends():
    first, second = KeyError(), OSError()
    first.__cause__, second.__cause__ = second, first
    assert trace_of(first) == "KeyError\nCaused by OSError"


def test_the_log_stays_small(logs, monkeypatch):
    monkeypatch.setattr(log, "LARGEST_LOG", 1000)
    for _ in range(50):
        log.write_log("%s" * 50)
    assert [file.stat().st_size <= 1000 for file in logs.iterdir()] == [True, True]


def test_with_no_place_for_the_log_the_details_are_shown(logs):
    logs.touch()
    assert "Details:" in log.report_in_words("the command", KeyError("P017"))


@pytest.mark.skipif(sys.platform != "linux", reason="only there can a test move the user's cache")
def test_a_native_crash_is_found_once_by_the_next_run_without_its_paths(script):
    script.write_text(
        "import ctypes, resource\n"
        "from engine.faults.crashes import noting_crashes\n"
        "resource.setrlimit(resource.RLIMIT_CORE, (0, 0))\n"
        "def P017(): ctypes.string_at(0)\n"
        "with noting_crashes('window'): P017()\n"
    )
    assert subprocess.run([sys.executable, script]).returncode < 0
    (trace,) = take_earlier_crashes("window")
    assert "Segmentation fault" in trace
    assert "ctypes/__init__.py" in trace
    assert not [secret for secret in SECRETS if secret in trace]
    assert list(crashes_folder().iterdir()) == []


def test_an_error_that_windows_handled_is_no_crash():
    frame = f'  File "{json.__file__}", line 1 in loads'
    assert trace_of_crash(f"Windows fatal exception: code 0x8001010d\n\n{frame}") == ""
    assert "json/" in trace_of_crash(f"Windows fatal exception: access violation\n\n{frame}")
