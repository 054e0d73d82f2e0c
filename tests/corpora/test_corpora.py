import json
import shutil

import openpyxl
import pandas as pd
import pytest

from engine.errors import VoxlensError
from engine.study.recordings import Columns, gather_recordings
from engine.study.store.annotations import Layer
from engine.study.store.study import open_study
from engine.workflows.study.by_folder import withdraw
from engine.workflows.study.corpus_import import import_corpus

STEMS = ["01_CF56_1", "02_CM57_2", "03_CF30_4", "01_PM58_2", "02_PF47_x", "03_PF66_3"]
NO_VOICE = "Mark which one is the participant"


def fields(study):
    with open_study(study, write=False) as opened:
        return {
            r.name: {"speaker": r.participant, "visit": r.visit} | r.fields
            for r in opened.recordings.all()
        }


def heard(study):
    return {each.name: each for each in gather_recordings(study, Columns())}


def said(report):
    return "\n".join([*map(": ".join, report.left_out), *report.notes])


@pytest.fixture
def androids(tmp_path, speak):
    root = tmp_path / "download" / "Androids-Corpus"
    for actor, stem in enumerate(STEMS):
        group = "PT" if "_P" in stem else "HC"
        speak(root / "Reading-Task/audio" / group / f"{stem}.wav", actor)
        speak(root / "Interview-Task/audio" / group / f"{stem}.wav", actor, interviewer=True)
    speak(root / "Interview-Task/audio_clip" / STEMS[0] / f"{STEMS[0]}_1.wav", 0)
    junk = root.parent / "__MACOSX/Androids-Corpus/Reading-Task/audio/HC"
    junk.mkdir(parents=True)
    (junk / f"._{STEMS[0]}.wav").write_bytes(b"\0\5\x16\7")
    (root / "fold-lists.csv").write_text(
        "Read,,,,,,,Interview,,,,\n"
        "fold1,fold2,fold3,fold4,fold5,,,fold1,fold2,fold3,fold4,fold5\n"
        "'01_CF56_1','02_CM57_2','03_CF30_4',,,,,,,'02_CM57_2','03_CF30_4','01_CF56_1'\n"
        "'01_PM58_2','02_PF47_x','03_PF66_3',,,,,,,'01_PM58_2','02_PF47_x','03_PF66_3'\n"
    )
    rows = [f"{STEMS[0]},1.5,2.4,2.6,3.5", *(f"{stem},1.5,3.5,," for stem in STEMS[1:])]
    (root / "interview_timedata.csv").write_text("\n".join(rows), encoding="utf-8-sig")
    return root


def test_androids_has_its_speakers_demographics_folds_and_turns(androids, tmp_path):
    study = tmp_path / "study"
    report = import_corpus("androids", androids.parent, study)
    assert (report.added, report.left_out, report.conflicts) == (12, [], 0)
    assert "an evaluation will mix them" in said(report)
    found = fields(study)
    assert {row["speaker"] for row in found.values()} == {stem[:4] for stem in STEMS}
    assert found["reading/01_PM58_2.wav"] == {
        "speaker": "01_P", "visit": "", "depression": "1", "sex": "male", "age": "58",
        "education": "2", "fold": "1", "task": "reading", "corpus": "Androids",
    }  # fmt: skip
    assert "education" not in found["reading/02_PF47_x.wav"]
    assert [found[f"interview/{stem}.wav"]["fold"] for stem in STEMS] == list("534345")
    recordings = heard(study)
    assert recordings["interview/01_CF56_1.wav"].within == ((1.5, 2.4), (2.6, 3.5))
    reading = recordings["reading/01_CF56_1.wav"]
    assert (reading.within, reading.obstacle) == (None, "")
    assert reading.path == androids / "Reading-Task/audio/HC/01_CF56_1.wav"
    again = import_corpus("androids", androids, study)
    assert (again.added, again.known, again.conflicts) == (0, 12, 0)


def test_one_task_is_evaluated_on_its_official_folds(androids, tmp_path, command_line):
    study, out = tmp_path / "study", tmp_path / "report"
    importing = ["study", "import-corpus", "Androids", androids, study, "--task", "Interview"]
    assert command_line(*importing, "--copy")[0] == 0
    shutil.rmtree(androids)
    options = ["--target", "depression", "--folds", "fold", "--out", out]
    assert command_line("evaluate", study, *options)[0] == 0
    assert json.loads((out / "results.json").read_text())["counts"]["recordings"] == 6
    together = pd.read_csv(out / "predictions.csv").groupby("fold")["speaker"].agg(sorted)
    assert together.tolist() == [["01_P", "02_C"], ["02_P", "03_C"], ["01_C", "03_P"]]


def test_androids_lists_read_the_same_after_a_european_spreadsheet(androids, tmp_path):
    for name in ("fold-lists.csv", "interview_timedata.csv"):
        text = (androids / name).read_text("utf-8-sig").replace(",", ";").replace(".", ",")
        text = text.replace("'0", "0").replace("\n", "\r\n\r\n")
        (androids / name).write_bytes(text.encode("utf-16"))
    report = import_corpus("androids", androids, tmp_path / "study", tasks="interview")
    assert said(report) == ""
    assert fields(tmp_path / "study")["interview/01_CF56_1.wav"]["fold"] == "5"
    assert heard(tmp_path / "study")["interview/01_CF56_1.wav"].within == ((1.5, 2.4), (2.6, 3.5))


def test_fold_lists_whose_columns_have_moved_give_no_wrong_folds(androids, tmp_path):
    pd.read_csv(file := androids / "fold-lists.csv").to_csv(file)
    report = import_corpus("androids", androids, tmp_path / "study", tasks="reading")
    assert "its columns have moved" in said(report)
    assert not any("fold" in row for row in fields(tmp_path / "study").values())


def test_odd_androids_files_are_named_and_the_rest_imported(androids, tmp_path):
    study, audio = tmp_path / "study", androids / "Interview-Task/audio"
    (audio / "HC/02_CM57_2.wav").write_text("not audio")
    (audio / "PT/03_PF66_3.wav").rename(audio / "HC/03_PF66_3.wav")
    (audio / "HC/03_CF30_4.wav").rename(audio / "HC/take two.wav")
    times = androids / "interview_timedata.csv"
    times.write_text("01_CF56_1,1.5,3.5\n01_PM58_2,1.5,2,3\n02_PF47_x,1.5,90\n")
    report = import_corpus("androids", androids, study, tasks="interview")
    assert report.added == 3
    for words in [
        "02_CM57_2.wav: This is not audio",
        "HC/03_PF66_3.wav: Its name and its folder",
        "take two.wav: Its name is not of the form",
        "without audio: 03_C (interview)",
        "not pairs of seconds: 01_PM58_2",
        "02_PF47_x.wav: 1 turn ran backwards or past",
        "--whole is given: interview/01_PM58_2.wav.",
    ]:
        assert words in said(report)
    assert NO_VOICE in heard(study)["interview/01_PM58_2.wav"].obstacle
    times.write_text("01_CF56_1,1.5,3.5\n01_PM58_2,1.5,3\n02_PF47_x,1.5,90\n")
    assert import_corpus("androids", androids, study, tasks="interview").conflicts == 0
    assert heard(study)["interview/01_PM58_2.wav"].within == ((1.5, 3.0),)


@pytest.fixture
def edaic(tmp_path, speak):
    root = tmp_path / "E-DAIC"
    (root / "labels").mkdir(parents=True)
    header = "Participant_ID,Gender,PHQ_Binary,PHQ_Score,PCL-C (PTSD),PTSD Severity\n"
    for part, rows in {
        "train": "300,male,0,2,0,25\n301,female ,1,17,1,61\n399,male,0,1,0,17\n",
        "dev": "302,unknown,0,11,0,NaN\n",
        "test": "600,female,0,5,0,23\n",
    }.items():
        (root / "labels" / f"{part}_split.csv").write_text(header + rows)
    for actor, number in enumerate([300, 301, 302, 600]):
        folder = root / "data" / f"{number}_P"
        speak(folder / f"{number}_AUDIO.wav", actor, interviewer=True)
        (folder / f"{number}_Transcript.csv").write_text(
            'Start_Time,End_Time,Text,Confidence\n1.5,2.2,"well, fine",0.9\n2.5,3.2, thanks,0.8\n'
            "0.2,3.4,bye,0.7\n"
        )
    return root


def test_edaic_has_its_scores_splits_turns_and_words(edaic, tmp_path):
    study = tmp_path / "study"
    report = import_corpus("edaic", edaic, study)
    found = fields(study)
    assert found["301_AUDIO.wav"] == {
        "speaker": "301", "visit": "", "sex": "female", "phq_binary": "1", "phq_score": "17",
        "ptsd": "1", "ptsd_severity": "61", "split": "train", "corpus": "E-DAIC",
    }  # fmt: skip
    assert [row["split"] for row in found.values()] == ["train", "train", "development", "test"]
    assert not {"sex", "ptsd_severity"} & set(found["302_AUDIO.wav"])
    for words in ["without audio: 399.", "disagrees for: 302.", "times are left out: 4."]:
        assert words in said(report)
    assert heard(study)["600_AUDIO.wav"].within == ((1.5, 2.2), (2.5, 3.2))
    with open_study(study, write=False) as opened:
        words = opened.annotations.segments(Layer(opened.recordings.all()[0].id, "transcript"))
    assert [segment.label for segment in words] == ["well, fine", "thanks"]


def test_edaic_lists_saved_by_pandas_read_the_same_and_a_lost_column_is_named(edaic, tmp_path):
    text = "Participant_ID,Gender,PHQ_Binary,PHQ_Score,PTSD Severity\n302.0,male,0.0,11.0,20.5\n"
    (edaic / "labels/dev_split.csv").write_text(text)
    report = import_corpus("e-daic", edaic, tmp_path / "study")
    row = fields(tmp_path / "study")["302_AUDIO.wav"]
    assert (row["phq_binary"], row["phq_score"], row["ptsd_severity"]) == ("0", "11", "20.5")
    assert "disagrees for: 302." in said(report)
    assert "dev_split.csv lacks the columns: PCL-C (PTSD)." in said(report)


def test_an_interview_without_turns_is_heard_only_on_request(edaic, tmp_path):
    study = tmp_path / "study"
    (edaic / "data/300_P/300_Transcript.csv").unlink()
    (edaic / "data/301_P/301_Transcript.csv").write_text("Start_Time,End_Time\nsoon,2\n")
    with (edaic / "labels/test_split.csv").open("a") as test:
        test.write("302,male,0,11,0,20\n")
    report = import_corpus("e-daic", edaic, study)
    assert "301_Transcript.csv, row 2" in said(report)
    assert "302_AUDIO.wav: The split files list its participant twice" in said(report)
    assert [bool(each.obstacle) for each in heard(study).values()] == [True, True, False]
    import_corpus("e-daic", edaic, study, whole=True)
    assert [each.within for each in heard(study).values()][:2] == [None, None]
    assert not any(each.obstacle for each in heard(study).values())


@pytest.fixture
def pitt(tmp_path, speak, chat):
    root = tmp_path / "Pitt"
    for actor, tree, name, identity in [
        (0, "text", "Control/cookie/002-0", "58;|female|Control||Participant|30"),
        (0, "media", "Control/cookie/002-1", "59;06.|female|Control||Participant|"),
        (1, "media", "Control/cookie/172-0", "70;|male|Control||Participant|28"),
        (1, "media", "Dementia/cookie/172-1", "72;|male|MCI||Participant|24"),
        (1, "media", "Dementia/fluency/172-1", "72;|male|MCI||Participant|24"),
    ]:
        speak(root / tree / f"{name}.mp3", actor, interviewer=True)
        chat(root / "text" / f"{name}.cha", identity)
    book = openpyxl.Workbook()
    book.active.append(["A read-me"])
    data = book.create_sheet("data")
    for row in [["Pitt"], [], ["id", "sex", "educ"], [2, 0, 16], [172, 1, 12]]:
        data.append(row)
    book.save(root / "PItt-data.xlsx")
    return root


def test_pitt_keeps_a_speakers_visits_together_and_its_tasks_apart(pitt, tmp_path, chat):
    chat(pitt / "text/Dementia/cookie/005-0.cha", "55;|male|ProbableAD||Participant|19")
    report = import_corpus("pitt", pitt, tmp_path / "cookie")
    found = fields(tmp_path / "cookie")
    assert found["cookie/172-1.mp3"] == {
        "speaker": "172", "visit": "1", "dementia": "1", "age": "72", "sex": "male",
        "diagnosis": "MCI", "mmse": "24", "education": "12", "task": "cookie", "corpus": "Pitt",
    }  # fmt: skip
    assert [(r["speaker"], r["age"], r["dementia"], r.get("mmse")) for r in found.values()] == [
        ("002", "58", "0", "30"),
        ("002", "59", "0", None),
        ("172", "70", "0", "28"),
        ("172", "72", "1", "24"),
    ]
    assert report.conflicts == 0
    assert "005-0.cha: Its audio was not found" in said(report)
    assert "kept as one person: 172." in said(report)
    assert {each.within for each in heard(tmp_path / "cookie").values()} == {((1.5, 3.4),)}
    import_corpus("pitt", pitt, tmp_path / "fluency", tasks="fluency")
    [fluency] = heard(tmp_path / "fluency").values()
    assert fluency.path == pitt / "media/Dementia/fluency/172-1.mp3"


def test_pitt_survives_odd_transcripts_copies_and_no_spreadsheet(pitt, tmp_path, chat, speak):
    (pitt / "PItt-data.xlsx").unlink()
    identity = "58;|female|ProbableAD||Participant|30"
    chat(pitt / "text/Control/cookie/002-0.cha", identity, "*PAR:\tno times .\n")
    (pitt / "text/Control/cookie/002-1.cha").write_text("a letter")
    speak(pitt / "wav/Control/cookie/172-0.wav", 1)
    (pitt / "text/loop").symlink_to(pitt)
    report = import_corpus("pitt", pitt, tmp_path / "study")
    assert report.added == 4
    for words in [
        "no education without",
        "002-1.cha, line 1",
        "diagnosis differs: cookie/002-0.mp3.",
        "172-0.wav: It stands for the same as media/Control/cookie/172-0.mp3",
    ]:
        assert words in said(report)
    obstacles = [bool(each.obstacle) for each in heard(tmp_path / "study").values()]
    assert obstacles == [True, True, False, False]


def test_adress_has_its_groups_scores_and_test_set(tmp_path, speak, chat):
    root = tmp_path / "ADReSS-IS2020-data"
    for actor, name in enumerate(["train/{}/cc/S001", "train/{}/cd/S079", "test/{}/S160"]):
        speak(root / f"{name.format('Full_wave_enhanced_audio')}.wav", actor, interviewer=True)
        chat(root / f"{name.format('transcription')}.cha", "63;|female|||Participant|")
    speak(root / "train/Normalised_audio-chunks/cc/S001-1.wav", 0)
    header = "ID   ; age; gender ; mmse\n"
    (root / "train/cc_meta_data.txt").write_text(header + "S001 ;  74;  male  ; NA\n")
    (root / "train/cd_meta_data.txt").write_text(header + "S079 ;  55; female ; 11\n")
    study = tmp_path / "study"
    assert "Without a label: S160." in said(import_corpus("adress", root, study))
    (root / "meta_data_test.txt").write_text("ID ;age;gender;Label ;mmse\nS160 ;63;1;0;28\n")
    assert said(import_corpus("adress", root, study)) == ""
    columns = ["speaker", "dementia", "age", "sex", "mmse", "split"]
    assert [[row.get(name) for name in columns] for row in fields(study).values()] == [
        ["S001", "0", "74", "male", None, "train"],
        ["S079", "1", "55", "female", "11", "train"],
        ["S160", "0", "63", "female", "28", "test"],
    ]
    assert {each.within for each in heard(study).values()} == {((1.5, 3.4),)}


def test_a_wrong_request_is_refused_before_a_study_is_made(edaic, pitt, tmp_path):
    study = tmp_path / "study"
    for kind, folder, tasks, words in [
        ("daic", edaic, (), "Choose one of: androids, e-daic"),
        ("pitt", edaic, (), "such as Control/cookie/002-0.mp3"),
        ("pitt", tmp_path / "absent", (), "no such folder"),
        ("pitt", pitt, "reading", "It has cookie, fluency"),
        ("e-daic", edaic, "reading", "Name none"),
    ]:
        with pytest.raises(VoxlensError, match=words):
            import_corpus(kind, folder, study, tasks=tasks)
    assert not study.exists()
    import_corpus("pitt", pitt, study, tasks="fluency")
    with pytest.raises(VoxlensError, match="not from E-DAIC"):
        import_corpus("e-daic", edaic, study)


def test_importing_a_corpus_again_brings_back_nobody_who_withdrew(edaic, tmp_path):
    import_corpus("edaic", edaic, study := tmp_path / "study")
    withdraw(study, "301")
    assert "301_AUDIO.wav: This participant has withdrawn" in said(
        import_corpus("edaic", edaic, study)
    )
    assert [row["speaker"] for row in fields(study).values()] == ["300", "302", "600"]


def test_a_corpus_linked_from_a_share_is_not_missing(edaic, tmp_path, monkeypatch):
    """Here a path that begins with two slashes is a local one, which stands in for a share."""
    monkeypatch.setattr("engine.study.store.shares.shares_folder", lambda: tmp_path / "shares")
    import_corpus("edaic", f"/{edaic}", study := tmp_path / "study")
    assert [each.path.is_file() for each in heard(study).values()] == [True] * 4
