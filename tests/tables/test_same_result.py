"""The same cohort gives the same result in any form, through the public interface."""

import json
import shutil
import sys
import unicodedata

import numpy as np
import pytest

import voxlens
from engine.cli.main import main
from engine.reports.record import results_json
from engine.study.store.study import open_study
from tests.tables.forms import FORMS, changed, continental, plain, spelt, workbook

ABOUT_READING = {"spellings_merged", "rows_passed_over"}
in_every_form = pytest.mark.parametrize("form", FORMS, ids=lambda form: form.__name__)


@pytest.fixture(scope="module")
def rows():
    random = np.random.default_rng(0)
    ids = ["007", "7", "NA", "008", *(f"Zoë {number}" for number in range(20))]
    body = [
        [
            speaker,
            ["female", "male"][place % 2],
            str(20 + 2 * place) if place % 7 else "",
            ["Köln", "Århus"][place // 2 % 2],
            str(place // 4 % 2),
            f"{random.random():.4f}",
        ]
        for place, speaker in enumerate(ids)
    ]
    return [["speaker", "sex", "age", "site", "ill", "score"], *body]


def audited(table, **options):
    return voxlens.audit(
        table, target="ill", confounds=["sex", "age=40", "site"], score="score", folds=2, **options
    )


def figures(results):
    record = json.loads(results_json(results))
    record["findings"] = [f for f in record["findings"] if f["kind"] not in ABOUT_READING]
    return {key: record[key] for key in ("metrics", "confounds", "counts", "findings")}


@pytest.fixture(scope="module")
def clean(rows, tmp_path_factory):
    results = audited(plain(rows, tmp_path_factory.mktemp("clean")))
    # 007, 7 and NA are three people.
    assert results.counts.speakers == 24
    return figures(results)


@in_every_form
def test_an_audit(rows, clean, form, tmp_path):
    assert figures(audited(form(rows, tmp_path))) == clean


def test_spellings_are_merged_and_reported(rows, clean, tmp_path):
    rows = spelt(rows, "sex", {"female": ["F", "FEMALE", "Female ", "F", "female"]})
    rows = spelt(rows, "age", {"": ["NA", "n/a", ""]})
    rows = spelt(rows, "ill", {"1": ["Yes", "Yes", "true", "1"], "0": ["No", "No", "FALSE", "0"]})
    results = audited(plain(rows, tmp_path), out=tmp_path / "out")
    assert figures(results) == clean
    said = " ".join(finding.message for finding in results.findings)
    assert "'female' = 'F' = 'FEMALE' = 'Female'" in said
    assert "'Yes' = '1' = 'true'" in said
    assert "The positive class is “Yes”" in (tmp_path / "out" / "report.html").read_text("utf-8")


def test_the_command_line_asks_for_a_positive_class(rows, clean, tmp_path, monkeypatch, capfd):
    table = continental(spelt(rows, "ill", {"1": ["A"], "0": ["B"]}), tmp_path)

    def run(more=""):
        line = "--target ill --confound sex --confound age=40 --confound site --score score"
        options = [*f"{line} --folds 2 {more}".split(), "--out", str(tmp_path / "out")]
        monkeypatch.setattr(sys, "argv", ["voxlens", "audit", str(table), *options])
        with pytest.raises(SystemExit) as ending:
            main()
        return ending.value.code

    assert run() == 2
    assert "(--positive), one of: A, B" in " ".join(capfd.readouterr().err.split())
    assert run("--positive a") == 0
    record = json.loads((tmp_path / "out" / "results.json").read_bytes())
    assert (record["target"]["positive"], record["metrics"]) == ("A", clean["metrics"])


@in_every_form
def test_a_plan(form, tmp_path):
    rows = [
        ["sex", "site", "size", "prevalence"],
        ["female", "Köln", "120", "0.25"],
        ["male", "Köln", "80", "0.5"],
        ["male", "Århus", "1500", "0.125"],
    ]
    expected = voxlens.plan(plain(rows, tmp_path)).plan
    found = voxlens.plan(form(rows, tmp_path)).plan
    assert (found.people, found.c_auc) == (1700, expected.c_auc)
    assert found.cells["prevalence"].tolist() == expected.cells["prevalence"].tolist()


def test_a_plan_reports_merged_spellings(tmp_path):
    rows = [["sex", "site", "n", "rate"], ["F", "a", "9", "0.2"], ["female", "b", "9", "0.4"]]
    [notice] = voxlens.plan(plain(rows, tmp_path)).notices
    assert "'female' = 'F'" in notice


@pytest.fixture(scope="module")
def recorded(crema, tmp_path_factory):
    """A folder with audio/José 0.wav and so on, and the rows that describe them."""
    folder = tmp_path_factory.mktemp("lab")
    (folder / "audio").mkdir()
    rows = [["file", "speaker", "sex", "stress", "baseline", "end"]]
    for number, (_, own) in enumerate(list(crema.groupby("speaker"))[:4]):
        calm, angry = (own[own["emotion"] == each]["file"] for each in ("neutral", "anger"))
        marked = [*((file, "", "1") for file in calm[:3]), (calm.iloc[3], "0", "0")]
        for file, stress, baseline in [*marked, (angry.iloc[0], "1", "0")]:
            name = f"audio/José {len(rows)}.{file.rpartition('.')[2]}"
            shutil.copy(file, folder / name)
            sex = own["sex"].iloc[0]
            rows.append([name, f"00{number}", sex, stress, baseline, "2.25" * (stress == "1")])
    return folder, rows


def written_elsewhere(rows):
    def ways(name):
        bare = name.removeprefix("audio/")
        return [
            name.replace("/", "\\"),
            f"C:\\Users\\lab\\Desktop\\study\\audio\\{bare}",
            unicodedata.normalize("NFD", name),
            name.upper(),
            bare,
            bare.rpartition(".")[0],
            name.rpartition(".")[0],
        ]

    turns = iter(range(len(rows)))
    return changed(rows, {"file"}, lambda name: ways(name)[next(turns) % 7])


def test_predictions_and_an_evaluation(recorded):
    folder, rows = recorded

    def outcome(table):
        scores = voxlens.predict(table)
        results = voxlens.evaluate(table, target="stress", confounds="sex", folds=2)
        return scores[["speaker", "score"]].dropna().to_numpy().tolist(), figures(results)

    expected = outcome(plain(rows, folder))
    assert len(expected[0]) >= 6
    assert outcome(workbook(written_elsewhere(rows), folder)) == expected


@in_every_form
def test_the_preview_of_an_import(recorded, form, tmp_path):
    folder, rows = recorded

    def entries(table):
        return [
            (e.path, e.speaker, e.baseline, e.stretch, list(e.values.values()), e.problem)
            for e in voxlens.preview_study_import(tmp_path / "study", [table]).entries
        ]

    assert entries(form(written_elsewhere(rows), folder)) == entries(plain(rows, folder))


def test_a_study_holds_what_its_sheet_said(recorded, tmp_path):
    folder, rows = recorded
    rows = spelt([rows[0], *rows[1::5]], "speaker", {"001": ["NA"], "002": ["0"]})
    report = voxlens.import_study(tmp_path / "study", [workbook(written_elsewhere(rows), folder)])
    assert (report.added, report.left_out) == (4, [])
    with open_study(tmp_path / "study", write=False) as study:
        people = sorted(each.participant for each in study.recordings.all())
    assert people == ["0", "000", "003", "NA"]
