"""Results are written whole or not at all, and never over an input."""

import errno
import os
import shutil
from dataclasses import replace
from pathlib import Path

import pandas as pd
import pytest

from desktop_app.jobs import tasks
from engine.classifiers.model import STARTER
from engine.errors import VoxlensError
from engine.files import write_together
from engine.reports.spreadsheet import write_csv
from engine.reports.writing import write_results
from engine.workflows.demo import DEMO_TABLE
from tests.exchange.samples import LONG_TEXTGRID
from tests.reports.cohorts import simulated
from tests.studies.full_disk import files_cannot_grow_beyond


def contents(folder):
    files = (file for file in folder.rglob("*") if file.is_file())
    return {file.relative_to(folder).as_posix(): file.read_bytes() for file in files}


@pytest.mark.parametrize("step", range(5))
def test_an_interruption_at_any_step_leaves_the_old_files(tmp_path, monkeypatch, step):
    for name in "abc":
        (tmp_path / name).write_text("old")
    before, move, states = contents(tmp_path), Path.replace, []

    def interrupted(source, target):
        move(source, target)
        states.append({file.read_text() for file in tmp_path.glob("[!.]*")})
        if len(states) == step + 1:
            raise KeyboardInterrupt

    monkeypatch.setattr(Path, "replace", interrupted)
    with pytest.raises(KeyboardInterrupt):
        write_together({tmp_path / name: b"new" for name in "abd"}, removing=[tmp_path / "c"])
    assert contents(tmp_path) == before
    assert {"old", "new"} not in states  # As a killed run would have left it.


def test_a_full_disk_or_a_table_open_in_excel_leaves_the_last_run(tmp_path, monkeypatch):
    first = replace(simulated(), predictions=pd.DataFrame({"score": [0.1]}))
    second = replace(first, cohort="other.csv", predictions=pd.DataFrame({"score": [0.9]}))
    write_results(first, tmp_path)
    before, move = contents(tmp_path), Path.replace
    with files_cannot_grow_beyond(20_000), pytest.raises(VoxlensError, match="Cannot write"):
        write_results(second, tmp_path)
    assert contents(tmp_path) == before

    def as_on_windows(source, target):
        if "predictions.csv" in (source.name, target.name):
            raise PermissionError(errno.EACCES, "Access is denied")
        return move(source, target)

    monkeypatch.setattr(Path, "replace", as_on_windows)
    with pytest.raises(VoxlensError, match=r"predictions\.csv.*another program, close it"):
        write_results(second, tmp_path)
    assert contents(tmp_path) == before


def test_figures_and_a_model_come_with_their_report_or_not_at_all(tmp_path):
    results = simulated()
    (tmp_path / "figures").touch()
    (tmp_path / "model.voxmodel").mkdir()
    for extra in ({"figures": True}, {"beside": {"model.voxmodel": b"weights"}}):
        with pytest.raises(VoxlensError, match="Cannot write"):
            write_results(results, tmp_path, **extra)
        assert list(contents(tmp_path)) == ["figures"]


def test_the_window_saves_no_report_over_a_model_or_a_recipe(tmp_path):
    (own := tmp_path / "ours").write_text("ours")
    for options in ({"model": own}, {"recipes": ["default", own]}):
        sources = tasks.Request(tmp_path / "t.csv", options, has_audio=True).sources
        with pytest.raises(VoxlensError, match="one of the inputs"):
            tasks.save_report(None, sources, own, print)


def test_the_longest_name_can_be_written_and_a_pipe_is_not_replaced(tmp_path):
    frame = pd.DataFrame({"a": [1]})
    write_csv(frame, tmp_path / f"{'n' * 251}.csv")
    assert list(contents(tmp_path).values()) == [b"a\n1\n"]
    os.mkfifo(tmp_path / "pipe")
    with pytest.raises(VoxlensError, match="a device or a pipe"):
        write_csv(frame, tmp_path / "pipe")


@pytest.mark.parametrize("name", ["predict", "replay"])
def test_csv_is_not_saved_under_a_workbooks_name(command, tmp_path, name):
    clip = DEMO_TABLE.parent / "clips" / "voice02.opus"
    status, printed = command(name, clip, "--out", tmp_path / "scores.xlsx")
    assert (status, contents(tmp_path)) == (2, {})
    assert "End the name in .csv" in printed


LABEL = "--target condition --positive case"
OVER_AN_INPUT = [
    "predict t.csv --out t.csv",
    "predict t.csv --out clips/voice02.opus",
    "predict t.csv --out hard.csv",
    "predict t.csv --out soft.csv",
    "predict t.csv --out here/t.csv",
    "predict soft.csv --out t.csv",
    "predict clips/voice02.opus --baseline t.csv --out t.csv",
    "predict clips/voice02.opus --model m.voxmodel --out m.voxmodel",
    "predict --out clips/voice01.opus clips/voice02.opus",
    "replay clips/voice02.opus --model m.voxmodel --out m.voxmodel",
    "embed t.csv --out hard.parquet",
    f"train t.csv {LABEL} --out t.csv",
    f"train t.csv {LABEL} --recipe r.toml --out r.toml",
    f"evaluate predictions.csv {LABEL} --out .",
    f"audit predictions.csv {LABEL} --confound sex --out here",
    "convert a.TextGrid here/a.TextGrid",
    "segment clips/voice02.opus --out sound.txt",
]


@pytest.mark.parametrize("line", OVER_AN_INPUT)
def test_no_command_writes_over_an_input(command, tmp_path, monkeypatch, line):
    monkeypatch.chdir(tmp_path)
    rows = pd.read_csv(DEMO_TABLE).groupby("condition").head(6)
    Path("clips").mkdir()
    for file in rows["file"]:
        shutil.copy(DEMO_TABLE.parent / file, file)
    for name in ("t.csv", "predictions.csv"):
        rows.to_csv(name, index=False)
    shutil.copy(STARTER, "m.voxmodel")
    Path("r.toml").write_text('name = "ours"')
    Path("a.TextGrid").write_text(LONG_TEXTGRID)
    Path("hard.csv").hardlink_to("t.csv")
    Path("hard.parquet").hardlink_to("t.csv")
    Path("sound.txt").hardlink_to("clips/voice02.opus")
    Path("soft.csv").symlink_to("t.csv")
    Path("here").symlink_to(".")
    before = contents(tmp_path)
    status, printed = command(*line.split())
    assert status == 2
    assert "one of the inputs" in printed or "it is a recording" in printed
    assert contents(tmp_path) == before
