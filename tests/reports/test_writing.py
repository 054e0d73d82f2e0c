import json
import shutil
import subprocess
from dataclasses import asdict, replace
from pathlib import Path

import matplotlib
import pandas as pd
import pytest
from PIL import Image

from engine.errors import VoxlensError
from engine.evaluation.estimate import Estimate
from engine.reports.record import results_json
from engine.reports.writing import export_figures, result_paths, write_results
from tests.reports.cohorts import NUMBER, simulated


def contents(folder):
    files = (path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


def write_everything(folder):
    results = replace(
        simulated(),
        predictions=pd.DataFrame({"file": ["=a.wav"], "score": [0.25]}),
        notices=("The voices are synthetic.",),
    )
    write_results(results, folder, pdf=True)
    export_figures(results, folder)


@pytest.fixture(scope="module")
def written(tmp_path_factory):
    folder = tmp_path_factory.mktemp("report")
    write_everything(folder)
    return contents(folder)


@pytest.fixture
def earlier_run(written, tmp_path):
    for name, content in written.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_bytes(content)
    return tmp_path


def test_every_file_written_was_announced(written):
    assert {"report.html", "report.pdf", "results.json", "tables/groups.csv"} < set(written)
    assert set(map(Path, written)) <= set(result_paths(""))
    assert written["predictions.csv"] == b"file,score\n'=a.wav,0.25\n"


def test_the_same_results_give_the_same_bytes_whatever_the_users_plot_style(written, tmp_path):
    with matplotlib.rc_context({"axes.facecolor": "black", "text.usetex": True}):
        write_everything(tmp_path)
        assert matplotlib.rcParams["axes.facecolor"] == "black"
    assert contents(tmp_path) == written


def test_exported_figures_are_300_dpi_and_carry_the_notices(earlier_run):
    with Image.open(earlier_run / "figures/roc.png") as image:
        assert image.info["dpi"] == pytest.approx((300, 300), abs=0.01)
    assert b"The voices are synthetic." in (earlier_run / "figures/roc.svg").read_bytes()


@pytest.mark.skipif(not shutil.which("pdffonts"), reason="needs poppler to read the PDF")
def test_a_figure_as_pdf_is_vectors_with_every_font_embedded(earlier_run):
    def poppler(*command):
        return subprocess.check_output(command, cwd=earlier_run / "figures", text=True)

    fonts = poppler("pdffonts", "roc.pdf").splitlines()[2:]
    assert {font.split()[-5] for font in fonts} == {"yes"}
    assert not poppler("pdfimages", "-list", "roc.pdf").splitlines()[2:]
    assert "The voices are synthetic." in poppler("pdftotext", "roc.pdf", "-")


def test_a_rerun_leaves_nothing_of_the_earlier_run(earlier_run, tmp_path_factory):
    fresh = tmp_path_factory.mktemp("fresh")
    for folder in (earlier_run, fresh):
        write_results(simulated(NUMBER, ()), folder)
    assert contents(earlier_run) == contents(fresh)
    assert not (earlier_run / "figures").exists()


def test_a_rerun_keeps_what_the_user_added_or_edited(earlier_run):
    theirs = dict.fromkeys(["report.pdf", "tables/exclusions.csv", "figures/mine.png"], b"mine")
    for name, content in theirs.items():
        (earlier_run / name).write_bytes(content)
    write_results(simulated(NUMBER, ()), earlier_run)
    assert theirs.items() <= contents(earlier_run).items()


def test_a_damaged_ledger_deletes_nothing(earlier_run):
    (earlier_run / ".voxlens-files.json").write_text("[1, 2")
    write_results(simulated(NUMBER, ()), earlier_run)
    assert (earlier_run / "report.pdf").exists()


def test_a_failed_write_changes_nothing(tmp_path):
    before = {"tables": b"a file in the way", "report.html": b"earlier"}
    for name, content in before.items():
        (tmp_path / name).write_bytes(content)
    with pytest.raises(VoxlensError, match="Cannot write"):
        write_results(simulated(NUMBER, ()), tmp_path)
    assert contents(tmp_path) == before


def test_results_json_has_the_names_that_scripts_rely_on(written):
    record, assessment = json.loads(written["results.json"]), simulated().assessment
    for name in ("auc", "uar", "accuracy", "f1"):
        assert record["metrics"][name] == asdict(assessment.metrics[name])
    assert record["confounds"]["c_auc"] == asdict(assessment.benchmark["c_auc"])
    assert record["confounds"]["verdict"] == "beyond_confounds"
    assert record["confounds"]["p_value"] == assessment.verdict.p_value
    assert record["findings"] == [asdict(finding) for finding in assessment.findings]
    assert record["counts"] == {"speakers": 150, "recordings": 150, "excluded": 0}
    assert record["target"]["positive"] == "case"
    assert [row["fold"] for row in record["folds"]] == [1, 2, 3, 4, 5]


def test_results_json_has_null_for_numbers_that_json_lacks():
    metrics = {"auc": Estimate(0.5, float("nan"), float("inf"))}
    results = replace(simulated(), assessment=replace(simulated().assessment, metrics=metrics))
    record = json.loads(results_json(results), parse_constant=pytest.fail)
    assert record["metrics"]["auc"] == {"value": 0.5, "low": None, "high": None}
