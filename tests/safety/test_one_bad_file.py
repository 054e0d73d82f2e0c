"""A few bad files among many end no run, and each is counted and named."""

import json
import os
import shutil

import numpy as np
import pandas as pd
import pytest
import soundfile

import voxlens
from engine.study.store.study import open_study
from engine.workflows.demo import DEMO_TABLE

BAD = ["empty.wav", "missing.wav", "pipe.wav", "silent.wav", "text.wav"]
CAUTION = "may not hold for the whole cohort"


@pytest.fixture(scope="module")
def table(tmp_path_factory):
    """Twelve good clips, one that is cut off, and the bad ones, which are all cases."""
    folder = tmp_path_factory.mktemp("cohort")
    good = pd.read_csv(DEMO_TABLE).groupby("condition").head(6)
    for file in good["file"]:
        shutil.copy(DEMO_TABLE.parent / file, folder)
    good["file"] = good["file"].str.removeprefix("clips/")
    samples, rate = soundfile.read(DEMO_TABLE.parent / "clips" / "voice70.opus")
    soundfile.write(folder / "cut.wav", np.tile(samples, 2), rate)
    os.truncate(folder / "cut.wav", (folder / "cut.wav").stat().st_size // 2)
    soundfile.write(folder / "silent.wav", np.zeros(32_000), 16_000)
    (folder / "empty.wav").touch()
    (folder / "text.wav").write_text("This is not sound. " * 20)
    os.mkfifo(folder / "pipe.wav")
    names = ["cut.wav", *BAD]
    others = pd.DataFrame({"file": names, "speaker": names, "condition": "case", "sex": "male"})
    pd.concat([good, others]).drop(columns="age").to_csv(folder / "cohort.csv", index=False)
    return folder / "cohort.csv"


@pytest.mark.parametrize("recipes", [["default"], ["default", "ours.toml"]], ids=["one", "two"])
def test_an_evaluation_says_at_the_top_what_it_left_out(command, table, tmp_path, recipes):
    (tmp_path / "ours.toml").write_text('[head]\nname = "lda"')
    chosen = [f"--recipe={tmp_path / name if '.' in name else name}" for name in recipes]
    out = tmp_path / "out"
    status, printed = command(
        "evaluate",
        table,
        "--target=condition",
        "--positive=case",
        "--folds=2",
        *chosen,
        "--out",
        out,
    )
    assert status == 0, printed
    results = json.loads((out / "results.json").read_text())
    assert results["counts"] == {"speakers": 13, "recordings": 13, "excluded": 5}
    assert sorted(each["file"] for each in results["exclusions"]) == BAD
    (caution,) = next(iter(results.values()))
    assert (
        f"5 of 18 labelled rows were left out, among them 42% of the class case ({', '.join(BAD)})"
        in caution
    )
    assert printed.startswith(caution)
    assert caution in (out / "report.html").read_text().partition("<h2>")[0]
    (cut,) = (each for each in results["findings"] if each["kind"] == "cut_off_audio")
    assert cut["message"].startswith("cut.wav: ")


def test_training_names_them(command, table, tmp_path):
    out = tmp_path / "ours.voxmodel"
    status, printed = command("train", table, "--target=condition", "--positive=case", "--out", out)
    assert status == 0, printed
    assert all(name in printed for name in BAD)
    card = voxlens.load_model(out).card
    assert (card.recordings, sum(card.excluded.values())) == (13, 5)
    assert not any(name.encode() in out.read_bytes() for name in BAD)


def test_predictions_and_embeddings_keep_a_row_with_the_reason(table):
    model = voxlens.train(table, target="condition", positive="case")
    for rows, value in [
        (voxlens.predict(table, model=model), "score"),
        (voxlens.embed(table), "e0"),
    ]:
        failed = rows[rows[value].isna()]
        assert (len(rows), sorted(failed["file"])) == (18, BAD)
        assert failed["reason"].all()


def test_a_study_takes_in_gives_out_and_merges_the_rest(table, tmp_path):
    report = voxlens.import_study(tmp_path / "one", table)
    assert report.added == 14
    assert sorted(name for name, _ in report.left_out) == [n for n in BAD if n != "silent.wav"]
    lost, spoilt = sorted((tmp_path / "one").glob("audio/*/*.opus"))[:2]
    lost.unlink()
    spoilt.write_bytes(b"spoilt")
    notes = voxlens.export_study(tmp_path / "one", tmp_path / "export", audio=True)
    assert len(list((tmp_path / "export").glob("*/*"))) == 12
    assert [note.startswith("voice") for note in notes] == [True, True]
    voxlens.import_study(tmp_path / "two", table.with_name("cut.wav"))
    merged = voxlens.merge_study(tmp_path / "two", tmp_path / "one")
    assert sum("missing or altered" in note for note in merged.notes) == 2
    assert merged.recordings >= 13


def test_a_name_in_an_old_encoding_spoils_only_its_own_file(table, tmp_path):
    for name in (b"P1_a.opus", b"P2_\xe9.opus"):
        shutil.copy(table.with_name("voice01.opus"), tmp_path / os.fsdecode(name))
    report = voxlens.import_study(tmp_path / "study", sorted(tmp_path.glob("*.opus")))
    assert (report.added, len(report.left_out)) == (1, 1)


def test_a_model_of_two_studies_is_only_noted_in_each(table, tmp_path):
    studies = [tmp_path / "one", tmp_path / "two"]
    for study in studies:
        voxlens.import_study(study, table)
    voxlens.train(studies, target="condition", positive="case", name="both")
    assert voxlens.withdraw(studies[0], "voice01").models == ("both",)
    with open_study(studies[1], write=False) as other:
        assert [other.outputs.content(each) for each in other.outputs.all()] == [b""]


def test_a_row_that_names_no_file_is_left_out_like_a_missing_one(table):
    rows = pd.read_csv(table).head(12)
    unrecorded = pd.DataFrame({"speaker": "absent", "condition": ["case", "control", "case"]})
    unrecorded["file"] = ["NA", "NA", ""]
    pd.concat([rows, unrecorded]).to_csv(blanks := table.with_name("blanks.csv"), index=False)
    results = voxlens.evaluate(blanks, target="condition", folds=2)
    assert (results.counts.recordings, results.exclusions["row"].tolist()) == (12, [14, 15, 16])
    assert results.exclusions["reason"].str.startswith("No file is named").all()
    assert voxlens.embed(blanks)["e0"].isna().tolist() == [False] * 12 + [True] * 3


def test_a_row_listed_twice_is_no_loss_to_the_cohort(table):
    rows = pd.read_csv(table).head(12)
    pd.concat([rows, rows[:2]]).to_csv(twice := table.with_name("twice.csv"), index=False)
    results = voxlens.evaluate(twice, target="condition", folds=2)
    kinds = {each.kind for each in results.findings}
    assert results.counts.excluded == 2
    assert "duplicate_audio" in kinds
    assert "many_excluded" not in kinds


def test_work_with_no_report_tells_of_slips_and_rows_passed_over(table, caplog):
    rows = pd.read_csv(table).head(13).assign(age=[30] * 12 + [999])
    rows.loc[:1, ["speaker", "sex"]] = [["both", "female"], ["both", "male"]]
    slips = table.with_name("slips.csv")
    slips.write_text(rows.to_csv(index=False) + "Note: two moved away\n")
    voxlens.train(slips, target="condition")
    assert "row 3, column 'sex': Speaker 'both' is 'male' here but 'female' in row 2" in caplog.text
    assert "row 14, column 'age': 999 is not an age" in caplog.text
    assert "cut.wav: The file is cut off" in caplog.text
    caplog.clear()
    voxlens.predict(slips)
    assert "not read: row 15 (Note: two moved away)" in caplog.text


def test_an_evaluation_hears_each_row_on_its_own_channel(table, tmp_path):
    rows = pd.read_csv(table).head(12)
    apart, together = [], []
    for place in range(0, 12, 2):
        pair = [soundfile.read(table.parent / file) for file in rows["file"][place : place + 2]]
        both = np.column_stack([np.resize(samples, 3 * rate) for samples, rate in pair])
        soundfile.write(tmp_path / f"{place} both.wav", both, pair[0][1])
        for side in (0, 1):
            soundfile.write(tmp_path / f"{place} {side}.wav", both[:, side], pair[0][1])
            apart.append(f"{place} {side}.wav")
            together.append(f"{place} both.wav")

    def scores(**columns):
        rows.assign(**columns).to_csv(tmp_path / "t.csv", index=False)
        results = voxlens.evaluate(tmp_path / "t.csv", target="condition", folds=2)
        assert results.counts.excluded == 0
        return results.predictions.set_index("speaker")["score"].to_dict()

    assert scores(file=together, channel=["left", "2"] * 6) == pytest.approx(scores(file=apart))
