from pathlib import Path, PurePosixPath
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest
import soundfile

import voxlens
from engine.annotations.tiers import SECOND, Segment, Tier, TierKind
from engine.exchange.files import read_annotations, write_annotations
from engine.study.importing.columns import Meaning
from engine.study.importing.name_patterns import NamePattern, guess_pattern
from engine.study.importing.preview import ImportRequest, preview_import
from engine.study.recordings import Columns, recordings_in
from engine.study.store.annotations import Layer
from engine.study.study_tables import read_table_or_study
from engine.workflows.study.export import export_study
from engine.workflows.study.importing import measure_quality, run_import
from engine.workflows.study.withdrawal import preview_withdrawal


@pytest.fixture
def bring_in(study, tmp_path):
    def run(sheet=None, folder=True, **options):
        sources = [tmp_path / "originals"] * folder
        if sheet:
            (tmp_path / "sheet.csv").write_text(sheet)
            sources.append(tmp_path / "sheet.csv")
        preview = preview_import(ImportRequest(tuple(sources), **options), study.recordings.all())
        return preview, run_import(study, preview)

    return run


def contents(study):
    return [(r.name, r.participant, r.visit, r.fields) for r in study.recordings.all()]


@pytest.mark.parametrize(
    ("names", "ids", "speakers"),
    [
        (["P01_read.wav", "P02_read.wav"], [], ["P01", "P02"]),
        (["P01/a/x.wav", "P02/a/x.wav"], [], ["P01", "P02"]),
        (["one.wav", "two.wav"], [], ["one", "two"]),
        (["lab_P01_read.wav", "lab_P02_read.wav"], ["p01", "p02"], ["P01", "P02"]),
        (["HC/07/x.wav", "PT/08/x.wav"], ["07", "08"], ["07", "08"]),
        (["03a01Fa.flac", "08b02Nb.flac"], ["03", "08"], ["03", "08"]),
        (["1_x.wav", "10_x.wav", "11_x.wav"], ["1", "10"], ["1", "10", "11"]),
        (["01_C_x.wav", "01_P_x.wav"], ["01_C", "01_P"], ["01_C", "01_P"]),
    ],
)
def test_speakers_are_guessed_from_names(names, ids, speakers):
    files = [PurePosixPath(name) for name in names]
    assert list(map(NamePattern(guess_pattern(files, ids)).speaker, files)) == speakers


def test_a_folder_and_a_sheet_of_people(study, sound, bring_in):
    files = [sound(name) for name in ("007_pre_read.wav", "007_post_read.wav", "NA_pre_talk.wav")]
    before = [file.read_bytes() for file in files]
    sheet = "Our study\n\nParticipant ID;Sex;Age\n007;female;31,5\nNA;male;n/a\n7;male;50\n"
    preview, report = bring_in(
        sheet, pattern="{speaker}_{visit}_{task}", meanings={"task": Meaning.OF_RECORDING}
    )
    assert contents(study) == [
        ("007_post_read.wav", "007", "post", {"Sex": "female", "Age": "31,5", "task": "read"}),
        ("007_pre_read.wav", "007", "pre", {"Sex": "female", "Age": "31,5", "task": "read"}),
        ("NA_pre_talk.wav", "NA", "pre", {"Sex": "male", "task": "talk"}),
    ]
    assert preview.remarks == ("In the sheet but with no recording: 7.",)
    assert (report.added, report.left_out) == (3, [])
    assert [file.read_bytes() for file in files] == before
    assert all(study.folder in study.recordings.path(r).parents for r in study.recordings.all())


def test_a_sheet_of_files_names_each_row_that_it_cannot_place(study, sound, bring_in, tmp_path):
    for name in ("a/one.wav", "a/two.WAV", "a/twin.wav", "b/twin.wav", "b/three.wav"):
        sound(name)
    (tmp_path / "originals" / "broken.wav").write_text("not audio")
    rows = [
        "a\\one.wav,p1,f,1,",
        "TWO,P1,F,0,1",
        "twin.wav,p2,m,1,",
        "gone.wav,p2,m,0,",
        "broken,p3,m,0,",
    ]
    preview, report = bring_in("\n".join(["filename,subject,sex,ill,baseline", *rows]), link=True)
    assert (preview.meanings["sex"], preview.meanings["ill"]) == (
        Meaning.OF_PARTICIPANT,
        Meaning.OF_RECORDING,
    )
    assert [(r.participant, r.baseline, r.linked, r.fields) for r in study.recordings.all()] == [
        ("p1", False, True, {"sex": "f", "ill": "1"}),
        ("p1", True, True, {"sex": "f", "ill": "0"}),
    ]
    assert {name: reason.split(".")[0] for name, reason in report.left_out} == {
        "twin.wav": "2 files have this name",
        "gone.wav": "No such audio file was found",
        "broken": "This is not audio that Voxlens can read, or it is damaged",
        **dict.fromkeys(["a/twin.wav", "b/twin.wav", "b/three.wav"], "It is not in the sheet"),
    }
    assert report.conflicts == 0


def test_a_blank_label_is_not_filled_from_the_persons_other_rows(study, sound, bring_in):
    sound("a.wav"), sound("b.wav")
    bring_in("file,speaker,ill\na.wav,p1,1\nb.wav,p1,")
    assert [r.fields for r in study.recordings.all()] == [{"ill": "1"}, {}]


def test_importing_again_fills_blanks_and_overwrites_nothing(study, sound, bring_in):
    sound("p1_a.wav")
    bring_in("speaker,age\np1,30")
    _, again = bring_in("speaker,age,site\nP1,31,north")
    _, later = bring_in("file,ill\np1_a,yes", folder=False)
    assert (again.added, again.known, again.conflicts, later.known) == (0, 1, 1, 1)
    assert contents(study) == [("p1_a.wav", "p1", "", {"age": "30", "site": "north", "ill": "yes"})]
    [conflict] = study.conflicts.all()
    assert (conflict.place, *conflict.in_words()) == ("p1: age", "30", "31")


def test_timed_rows_and_annotation_files_become_tiers(study, sound, bring_in):
    words = Tier("words", TierKind.INTERVAL, (Segment(0, SECOND // 2, 'say "hi"'),))
    write_annotations([words], sound("a.wav").with_suffix(".TextGrid"), duration=SECOND)
    bring_in("file,speaker,start,end,mood\na.wav,p1,0,0.25,calm\na.wav,p1,0.5,,tense")
    assert study.annotations.layers() == {
        Layer(1, "mood"): [Segment(0, SECOND // 4, "calm"), Segment(SECOND // 2, SECOND, "tense")],
        Layer(1, "stretches"): [Segment(0, SECOND // 4), Segment(SECOND // 2, SECOND)],
        Layer(1, "words"): list(words.segments),
    }


def test_quality_tells_clipping_noise_and_silence_apart(study, voice, bring_in, tmp_path):

    clean = voice["calm"]
    noise = np.random.default_rng(0).normal(0, clean.std() / 2, len(clean))
    takes = {"clean": clean, "clipping": np.clip(clean * 9, -1, 1), "noise": clean + noise}
    takes |= {"no speech": noise, "too little speech": clean[:9000]}
    (tmp_path / "originals").mkdir()
    for name, samples in takes.items():
        soundfile.write(tmp_path / "originals" / f"{name}.wav", samples, 16000)
    bring_in(pattern="{speaker}")
    measure_quality(study)
    qualities = {r.participant: r.quality for r in study.recordings.all()}
    assert {name: list(q.faults()) for name, q in qualities.items()} == {
        name: [name] * (name != "clean") for name in takes
    }
    assert qualities["noise"].snr_db == pytest.approx(7, abs=2)


def test_an_export_stays_in_its_folder_and_imports_back(study, sound, bring_in, tmp_path):
    sound("a.wav"), sound("b/a.wav")
    bring_in(
        "file,speaker,note,start,end\noriginals/a.wav,../../x,=1+1,0,0.5\noriginals/a.wav,../../x,b,0.5,1\nb/a.wav,CON,-3,,"
    )
    export_study(study, tmp_path / "out", annotations="ELAN", audio=True)
    table = pd.read_csv(tmp_path / "out" / "recordings.csv")
    assert all(
        (tmp_path / "out") in (tmp_path / "out" / file).resolve().parents for file in table["file"]
    )
    assert "'=1+1" in (tmp_path / "out" / "segments.csv").read_text()
    eaf = next((tmp_path / "out").glob("*x/*.eaf"))
    assert read_annotations(eaf).tiers[0].segments[0] == Segment(0, SECOND // 2, "=1+1")

    voxlens.import_study(tmp_path / "again", tmp_path / "out" / "recordings.csv")
    voxlens.export_study(tmp_path / "again", tmp_path / "out again")
    for name in ("segments.csv", "participants.csv"):
        first, second = (pd.read_csv(tmp_path / out / name) for out in ("out", "out again"))
        kept = [column for column in first if column != "file"]
        pd.testing.assert_frame_equal(first[kept], second[kept])
    with pytest.raises(voxlens.VoxlensError, match="new or empty"):
        export_study(study, tmp_path / "out")


@pytest.mark.parametrize("audio", [True, False])
def test_an_exported_elan_file_finds_its_sound(study, sound, bring_in, tmp_path, audio):
    sound("a.wav")
    bring_in("file,speaker,start,end\noriginals/a.wav,P1,0,0.5")
    export_study(study, tmp_path / "out", annotations="eaf", audio=audio)
    eaf = tmp_path / "out" / "P1" / "a.eaf"
    link = ElementTree.parse(eaf).find("HEADER/MEDIA_DESCRIPTOR").attrib
    media = Path(link["MEDIA_URL"].removeprefix("file://"))
    assert media.samefile(eaf.parent / link["RELATIVE_MEDIA_URL"])
    assert (media.parent == eaf.parent) == audio


def test_a_removed_column_leaves_no_trace(study, sound, bring_in):
    sound("p1_a.wav")
    bring_in("speaker,age,address\np1,30,Qq-street")
    bring_in("speaker,address\np1,Qq-road", folder=False)
    study.people.remove_column(study.people.columns()[1])
    study.finish_interrupted_work()
    assert contents(study) == [("p1_a.wav", "p1", "", {"age": "30"})]
    assert b"Qq-" not in study.database.file.read_bytes()


def test_a_label_that_was_constant_at_first_is_not_inherited(study, sound, bring_in):
    for name in "abc":
        sound(f"{name}.wav")
    bring_in("file,speaker,stress\na.wav,p1,0\nb.wav,p1,0")
    _, report = bring_in("file,speaker,stress\nc.wav,p1,1")
    assert [r.fields["stress"] for r in study.recordings.all()] == ["0", "0", "1"]
    assert report.conflicts == 0


def test_a_sheet_corrects_the_speakers_that_were_guessed(study, sound, bring_in):
    sound("a.wav"), sound("b.wav")
    bring_in()
    _, report = bring_in("file,speaker,visit\na.wav,p1,pre\nb.wav,p1,post")
    assert (report.added, report.notes[-1]) == (0, "b.wav was moved from b to p1, post.")
    bring_in()
    assert contents(study) == [("a.wav", "p1", "pre", {}), ("b.wav", "p1", "post", {})]
    assert [each.name for each in study.people.all()] == ["p1"]


def test_visits_in_a_sheet_are_found_in_file_names_or_remarked_on(study, sound, bring_in):
    sound("P1_1.wav"), sound("P1_2.wav")
    preview, _ = bring_in("id,visit,mmse\nP1,1,29\nP1,2,25\nP1,3,21")
    assert contents(study) == [
        ("P1_1.wav", "P1", "1", {"mmse": "29"}),
        ("P1_2.wav", "P1", "2", {"mmse": "25"}),
    ]
    assert "P1 (3)" in preview.remarks[0]


@pytest.mark.parametrize("later", ["ill", "well"])
def test_a_study_keeps_the_stretches_and_baselines_of_its_sheet(
    study, sound, bring_in, tmp_path, later
):
    sound("a.wav"), sound("b.wav")
    rows = [
        "a.wav,p1,0,0.2,1,",
        "a.wav,p1,0.3,0.5,0,ill",
        f"a.wav,p1,0.6,0.8,0,{later}",
        "b.wav,p2,0,1,0,well",
    ]
    bring_in(
        "\n".join(["file,speaker,start,end,baseline,dx", *rows]).replace("a.wav", "originals/a.wav")
    )

    def read(source, target):
        table = read_table_or_study(source, [], target)
        listed = [
            (r.speaker, r.start, r.end, r.is_baseline) for r in recordings_in(table, Columns())
        ]
        return listed, [
            label for label, row in zip(table.texts("dx"), listed, strict=True) if not row[3]
        ]

    assert read(study.folder, "dx") == read(tmp_path / "sheet.csv", "dx")
    assert recordings_in(read_table_or_study(study.folder, []), Columns())[0].is_baseline


def test_every_original_is_named_and_no_result_is_written_into_the_study(study, sound, bring_in):
    files = [sound("p1_a.wav", seed=1), sound("backup/p1_a.wav", seed=1)]
    bring_in(pattern="{speaker}_*")
    assert sorted(preview_withdrawal(study, "p1").originals) == sorted(files)
    with pytest.raises(voxlens.VoxlensError, match="inside a study"):
        voxlens.predict(study.folder, out=study.folder / "scores" / "s.csv")


def test_a_chat_file_says_which_voice_is_the_participants(study, sound, bring_in):
    lines = ["@Begin", "*INV:\thello . \x150_400\x15", "*PAR:\thi . \x15400_900\x15", "@End"]
    sound("p1.wav").with_suffix(".cha").write_text("\n".join(lines))
    bring_in()
    [recording] = recordings_in(read_table_or_study(study.folder, []), Columns())
    assert recording.within == ((0.4, 0.9),)


def test_a_sheet_inside_the_folder_is_pointed_out(sound, bring_in):
    sound("p1_a.wav").with_name("people.csv").write_text("speaker,age\np1,30")
    assert "holds people.csv" in bring_in()[0].remarks[0]


def test_a_fault_in_a_study_names_the_recording(study, sound, bring_in):
    sound("p1_a.wav"), sound("p2_a.wav")
    bring_in("speaker,age,ill\np1,30,0\np2,999,1")
    with pytest.raises(voxlens.VoxlensError, match=r"p2_a\.wav of p2, column 'age'"):
        voxlens.audit(study.folder, target="ill", confounds="age")


def test_an_interrupted_import_keeps_what_it_had_read_and_can_be_run_again(study, sound, tmp_path):
    for number in range(60):
        sound(f"p{number}_a.wav", seed=number)
    preview = preview_import(ImportRequest((tmp_path / "originals",), "{speaker}_*"))

    calls = []

    def interrupt(stage, done, total):
        assert done == len(study.recordings.all()), "it counts only what a kill would spare"
        calls.append(done)
        if len(calls) > 55:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        run_import(study, preview, interrupt)
    assert [study.recordings.path(r).is_file() for r in study.recordings.all()] == [True] * 55
    assert not any((study.folder / "incoming").iterdir())
    report = run_import(study, preview)
    assert (report.added, report.known) == (5, 55)


def test_a_study_or_a_wastebasket_inside_the_folder_is_not_imported(sound, tmp_path):
    folder = sound("P1_a.wav").parent
    sound("P2_a.wav")
    sound(".Trash-1000/files/P3_a.wav")
    for _ in range(2):
        report = voxlens.import_study(folder / "study", folder)
    assert (report.added, report.known, report.left_out) == (0, 2, [])
    assert voxlens.withdraw(folder / "study", "P1").shared == ()
