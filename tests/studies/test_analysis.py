import sqlite3
import zipfile
from contextlib import closing
from itertools import pairwise

import numpy as np
import pandas as pd
import pytest
import soundfile

import voxlens
from engine.annotations.tiers import TURNS, Segment, ticks
from engine.classifiers.model import file_marks
from engine.study.store.annotations import Edit, Layer
from engine.study.store.study import open_study
from engine.study.store.tiers import TierSpec
from engine.workflows.study_outputs import keep_if_study, save_output

LEAVER = "Zz-leaver-4711"


@pytest.fixture
def own_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("VOXLENS_CACHE", str(tmp_path / "own cache"))
    return tmp_path / "own cache"


def entries(cache):
    with closing(sqlite3.connect(cache / "embeddings.sqlite")) as connection:
        return connection.execute("SELECT count(*) FROM entries").fetchone()[0]


def joined(path, *parts):
    """Saves the parts one after another, and gives each one's start and end in ticks."""
    soundfile.write(path, np.concatenate(parts), 16000)
    edges = [ticks(samples / 16000) for samples in np.cumsum([0, *map(len, parts)])]
    return list(pairwise(edges))


@pytest.fixture
def clips(small_cohort):
    six = small_cohort[small_cohort["speaker"] <= "1007"].groupby(["speaker", "stress"]).head(3)
    return six.assign(speaker=six["speaker"].replace("1002", LEAVER))


def test_an_interviewers_voice_is_not_analysed(study, voice, speech_data, tmp_path, own_cache):
    calm = voice["calm again"]
    shouting = soundfile.read(speech_data / "emodb" / "audio" / "08a01Wa.flac")[0]
    spans = joined(
        tmp_path / "talk.wav", shouting, calm[:64000], shouting, shouting, calm[64000:128000]
    )
    soundfile.write(tmp_path / "calm.wav", voice["calm"], 16000)
    talk = study.recordings.add(tmp_path / "talk.wav", "p1")
    study.recordings.set_baseline(study.recordings.add(tmp_path / "calm.wav", "p1"), True)
    everyone = voxlens.predict(study.folder)["score"][0]

    study.tiers.add(TierSpec(TURNS))
    turns = tuple(Segment(*span, who) for span, who in zip(spans, "ABAAB", strict=True))
    study.annotations.apply(Edit(Layer(talk, TURNS), added=turns))
    assert "Mark which one is the participant" in voxlens.predict(study.folder)["reason"][0]

    study.recordings.set_voice(talk, "B")
    assert voxlens.predict(study.folder)["score"][0] < 0.15 < 0.3 < everyone
    windows = voxlens.predict(study.folder, windows=True)
    assert windows["start"].min() >= len(shouting) / 16000 - 1e-3
    # Three stretches, each with its embeddings and its circumstances.
    assert entries(study.audio.cache) == 6
    assert not own_cache.exists()


def test_a_tier_is_the_label_and_only_peoples_final_labels_count(study, clips, tmp_path):
    study.tiers.add(TierSpec("mood"))
    for speaker, own in clips.groupby("speaker"):
        spans = joined(tmp_path / "take.wav", *(soundfile.read(file)[0] for file in own["file"]))
        layer = Layer(study.recordings.add(tmp_path / "take.wav", speaker), "mood")
        labels = own["stress"].map({"0": "calm", "1": "tense"})
        first, *rest = (Segment(*span, label) for span, label in zip(spans, labels, strict=True))
        study.annotations.apply(
            Edit(layer, added=(*rest, Segment(first.start, first.end, "odd", machine=True))),
            Edit(
                Layer(layer.recording, "mood", "Rater A"), added=(Segment(0, first.end, "other"),)
            ),
        )
    results = voxlens.evaluate(study.folder, target="Mood", folds=3)
    assert results.target.classes == ("calm", "tense")
    assert len(results.predictions) == len(clips) - 6
    assert results.predictions["start"].min() > 1
    assert results.assessment.metrics["auc"].value > 0.85


def test_a_study_gives_the_same_figures_as_its_table(clips, tmp_path):
    clips.to_csv(tmp_path / "t.csv", index=False)
    voxlens.import_study(tmp_path / "study", tmp_path / "t.csv")
    table, study = (
        voxlens.evaluate(tmp_path / name, target="stress", confounds="sex", folds=3)
        for name in ("t.csv", "study")
    )
    assert study.provenance.data_sha256 == table.provenance.data_sha256
    assert study.assessment.metrics["auc"].value == pytest.approx(
        table.assessment.metrics["auc"].value
    )


def test_a_withdrawal_leaves_no_trace_and_everyone_else_whole(clips, tmp_path, own_cache):
    folder, theirs = tmp_path / "study", clips["speaker"] == LEAVER
    clips.assign(note=np.where(theirs, "lives at Qq-street", "")).to_csv(
        tmp_path / "t.csv", index=False
    )
    voxlens.import_study(folder, tmp_path / "t.csv")
    with open_study(folder) as study:
        study.tiers.add(TierSpec("words"))
        for recording in study.recordings.all():
            said = "Qq-secret" if recording.participant == LEAVER else "ordinary"
            words = tuple(Segment(at, at + 1, f"{said} {at}") for at in range(200))
            study.annotations.apply(Edit(Layer(recording.id, "words"), added=words))
        checksums = [each.checksum for each in study.recordings.all() if each.participant == LEAVER]
    voxlens.train(folder, target="stress", out=tmp_path / "ours.voxmodel")
    keep_if_study(folder, voxlens.evaluate(folder, target="stress", folds=3))
    with open_study(folder) as study:
        save_output(study, study.outputs.all()[0], tmp_path / "kept.zip")
    assert LEAVER in zipfile.ZipFile(tmp_path / "kept.zip").read("predictions.csv").decode()
    embedded = voxlens.embed(
        clips["file"][theirs].tolist()[:1] + clips["file"][~theirs].tolist()[:1]
    )
    vector = (
        voxlens.embed(embedded["file"][0], windows=True)
        .loc[0, "e0":"e7"]
        .to_numpy(np.float32)
        .tobytes()
    )
    assert vector in (folder / "cache" / "embeddings.sqlite").read_bytes()
    before = entries(folder / "cache")

    withdrawal = voxlens.withdraw(folder, LEAVER.lower())

    assert sorted(map(str, withdrawal.originals)) == sorted(clips["file"][theirs])
    assert all(path.exists() for path in withdrawal.originals)
    assert (withdrawal.recordings, withdrawal.models, withdrawal.results) == (
        6,
        ("ours",),
        ("stress",),
    )
    marks = [mark.tobytes() for mark in file_marks(map(bytes.fromhex, checksums))]
    traces = [LEAVER.encode(), LEAVER.lower().encode(), b"Qq-", b"1002_", vector, *marks]
    traces += [checksum[:32].encode() for checksum in checksums]
    for file in filter(lambda path: path.is_file(), [*folder.rglob("*"), *own_cache.iterdir()]):
        content = str(file).encode() + file.read_bytes()
        assert [trace for trace in traces if trace in content] == [], file
    assert (entries(own_cache), entries(folder / "cache") > 0.8 * before) == (1, True)
    with open_study(folder) as study:
        assert len(study.recordings.all()) == len(list((folder / "audio").rglob("*.*"))) == 30
        assert len(study.annotations.search("ordinary", most=10_000)) == 30 * 200
        for output in study.outputs.all():
            with pytest.raises(voxlens.VoxlensError, match="has withdrawn"):
                save_output(study, output, tmp_path / "again")
    assert LEAVER not in set(
        pd.Series(voxlens.evaluate(folder, target="stress").predictions["speaker"])
    )
