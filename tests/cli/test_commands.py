import io
import json
import os
import subprocess
import sys

import pandas as pd
import pytest
import soundfile


@pytest.fixture
def voxlens(tmp_path, monkeypatch, command_line):
    """Runs a command line in the test's folder, and gives its exit code, output and errors."""
    monkeypatch.chdir(tmp_path)
    return lambda line: command_line(*line.split())


@pytest.fixture
def files(tmp_path, voice, small_cohort):
    for name in ("calm", "angry"):
        soundfile.write(tmp_path / f"{name}.wav", voice[name], 16000)
    small_cohort.to_csv(tmp_path / "cohort.csv", index=False)
    small_cohort[small_cohort["stress"] == "1"].to_csv(tmp_path / "cases.csv", index=False)
    small_cohort.head(36).to_csv(tmp_path / "three.csv", index=False)
    small_cohort.drop(columns="speaker").to_csv(tmp_path / "anonymous.csv", index=False)
    (tmp_path / "empty.wav").touch()
    (tmp_path / "notes.wav").write_text("not audio")
    (tmp_path / "folder").mkdir()


def test_predict_prints_a_table_and_names_what_the_starter_learnt_from(voxlens, files):
    code, output, errors = voxlens("predict angry.wav --baseline calm.wav")
    assert code == 0
    assert pd.read_csv(io.StringIO(output))["score"][0] > 0.8
    assert "acted emotion" in errors
    assert "No score for angry.wav: There is no baseline" in voxlens("predict angry.wav")[2]


def test_train_predict_evaluate_audit_and_embed_work_together(voxlens, files, tmp_path):
    confounds = "--target stress --confound sex --confound age=30,50"
    for line in [
        "train cohort.csv --target stress --out ours.voxmodel",
        "predict calm.wav angry.wav --model ours.voxmodel --out scores.csv",
        f"evaluate cohort.csv {confounds} --out first --pdf --figures",
        f"audit first/predictions.csv {confounds} --score score --folds fold --out second",
        "embed calm.wav --out calm.parquet",
    ]:
        assert voxlens(line)[0] == 0, line
    assert pd.read_csv("scores.csv")["score"].is_monotonic_increasing
    first, second = (
        json.loads((tmp_path / d / "results.json").read_text()) for d in ("first", "second")
    )
    assert first["metrics"]["auc"] == pytest.approx(second["metrics"]["auc"])
    assert first["confounds"]["c_auc"] == pytest.approx(second["confounds"]["c_auc"])
    assert (tmp_path / "first" / "report.pdf").read_bytes().startswith(b"%PDF")
    assert (tmp_path / "first" / "figures" / "roc.svg").exists()
    assert pd.read_parquet("calm.parquet").shape == (1, 4 + 1536)


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("predict gone.wav", "gone.wav: There is no such file"),
        ("predict empty.wav", "empty.wav: The file is empty"),
        ("predict notes.wav", "notes.wav: This is not audio"),
        ("predict folder", "no audio files"),
        ("predict angry.wav --baseline notes.wav", "notes.wav: This is not audio"),
        ("predict angry.wav --baseline-first -1", "seconds above 0"),
        ("predict angry.wav --model calm.wav", "not a model"),
        ("predict angry.wav --out folder", "it is a folder"),
        ("embed angry.wav --encoder hubris --out x.parquet", "Choose from: whisper-tiny"),
        ("evaluate calm.wav --target stress --out x", "not a table"),
        ("evaluate cohort.csv --target mood --out x", "no column called 'mood'"),
        ("evaluate cohort.csv --target stress --confound site --out x", "no column called 'site'"),
        ("evaluate anonymous.csv --target stress --out x", "no column called 'speaker'"),
        ("evaluate cases.csv --target stress --out x", "only one class"),
        ("evaluate three.csv --target stress --out x", "fewer speakers (3) than folds"),
        ("evaluate cohort.csv --target stress --folds 1 --out x", "at least 2"),
        ("evaluate cohort.csv --target stress --recipe best --out x", "no recipe called 'best'"),
        ("evaluate cohort.csv --target stress --out calm.wav", "Cannot write"),
        ("audit cohort.csv --target stress --out x", "needs a confound"),
        ("train cohort.csv --target stress --out cohort.csv", "one of the inputs"),
        ("models add whisper-tiny calm.wav", "checksum differs"),
    ],
)
def test_bad_input_exits_2_with_its_cause_and_writes_nothing(
    voxlens, files, tmp_path, line, message
):
    before = set(tmp_path.iterdir())
    code, output, errors = voxlens(line)
    assert (code, output) == (2, "")
    assert message in errors
    assert set(tmp_path.iterdir()) == before


def test_with_no_weights_and_no_network_it_says_how_to_get_them(files, tmp_path):
    empty = {name: str(tmp_path / name) for name in ("VOXLENS_WEIGHTS", "VOXLENS_CACHE")}
    run = subprocess.run(
        [sys.executable, "-c", "from engine.cli.main import main; main()", "predict", "angry.wav"],
        env=os.environ | empty | {"HF_HUB_OFFLINE": "1"},
        cwd=tmp_path,
        capture_output=True,
        text=True,
    )
    assert run.returncode == 2
    assert "voxlens models add whisper-tiny" in run.stderr
    assert "Traceback" not in run.stderr


def test_a_short_prediction_loads_neither_qt_nor_torch(voxlens, files):
    assert voxlens("models get whisper-tiny")[0] == 0
    script = (
        "import sys, engine.cli.main, engine.workflows.predict\n"
        "assert 'scipy' not in sys.modules\n"
        "import voxlens\n"
        "voxlens.predict('angry.wav', baseline_first=7.25)\n"
        "heavy = {'PySide6', 'sklearn', 'matplotlib', 'torch'}\n"
        "print(sorted(heavy & set(sys.modules)))"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "[]"
