import shutil
import signal
import subprocess
import sys
from datetime import UTC, datetime

import pandas as pd
import pytest
import soundfile

from engine.audio import take as take_module
from engine.audio.take_log import log_path
from engine.errors import VoxlensError
from engine.study.store.study import create_study, open_study
from engine.study.study_tables import read_table_or_study
from engine.workflows.protocol import voices as protocol_voices
from engine.workflows.protocol.filing import Recovery, file_take, recover_takes
from engine.workflows.protocol.summary import summarise_visit
from engine.workflows.protocol.visit import (
    begin_visit,
    choose_attempt,
    file_ratings,
    file_timed_step,
    find_visit,
    skip_step,
)
from engine.workflows.study.by_folder import recover_study
from engine.workflows.study.export import export_study
from engine.workflows.study.merge import merge_study
from engine.workflows.study.withdrawal import withdraw
from tests.protocols.sittings import RATE, brief, conditions, finish, record, start

KILLED = """
import os, signal, sys, soundfile
from engine.study.store.study import open_study
from engine.workflows.protocol.visit import find_visit, new_take
study = open_study(sys.argv[1])
visit = find_visit(study, "Zelda-71", "day 1")
take = new_take(study, visit, visit.protocol.step("clashing"), 16000)
take.write(soundfile.read(sys.argv[2], dtype="float32")[0])
os.kill(os.getpid(), signal.SIGKILL)
"""


@pytest.fixture
def sitting(study, visit, voice):
    """A take with a marker and a rating, a timed step, and a take that is not filed."""
    take = start(study, visit, "clashing", voice["angry"])
    take.describe({"name": "Her own headset"})
    take.mark("=mentions her sister")
    finish(study, take)
    file_ratings(study, visit, visit.protocol.step("clashing"), {"stress": 7})
    file_timed_step(study, visit, visit.protocol.step("pause"), datetime.now(UTC), 60)
    start(study, visit, "matching", voice["calm"]).close()
    skip_step(study, visit, visit.protocol.step("calm"))


def everything_in(folder):
    return b"".join(file.read_bytes() for file in folder.rglob("*") if file.is_file())


def test_a_take_is_recovered_and_filed_after_a_kill(study, visit, voice, tmp_path):
    soundfile.write(tmp_path / "heard.wav", voice["angry"][: 2 * RATE], RATE)
    study.close()
    command = [sys.executable, "-c", KILLED, study.folder, tmp_path / "heard.wav"]
    assert subprocess.run(command).returncode == -signal.SIGKILL
    assert recover_study(study.folder) == ["Recovered 2.0 s of Zelda-71's clashing."]
    with open_study(study.folder) as again:
        assert conditions(again) == {"clashing, take 1.wav": "load"}
        assert "cut short at 2.0 of 3 s (recovered" in again.attempts.all()[0].facts.cautions[0]
        assert again.unfiled.all() == []


def test_recovery_leaves_a_running_take_and_does_not_supersede_a_retake(study, visit, voice):
    start(study, visit, "matching", voice["calm"]).close()
    record(study, visit, "matching", voice["calm again"])
    running = start(study, visit, "clashing", voice["angry"])
    assert read_table_or_study(study.folder, []).findings[0].kind == "unfiled_takes"
    assert [each.counts for each in recover_takes(study).filed] == [False]
    assert finish(study, running).usable


@pytest.mark.parametrize("moment", ["claim", "write_log"])
def test_recovery_leaves_a_take_that_is_being_created(study, visit, voice, monkeypatch, moment):
    found, proceed = [], getattr(take_module, moment)

    def recover_first(*arguments, **options):
        monkeypatch.undo()
        found.append(recover_takes(study))
        return proceed(*arguments, **options)

    monkeypatch.setattr(take_module, moment, recover_first)
    take = start(study, visit, "matching", voice["calm"])
    assert found == [Recovery()]
    with pytest.raises(VoxlensError, match="still being recorded"):
        file_take(study, take.path)
    assert finish(study, take).facts.seconds == 3


def test_a_merge_leaves_our_own_takes_to_the_window(study, visit, voice, tmp_path):
    start(study, visit, "matching", voice["calm"]).close()
    create_study(tmp_path / "other").close()
    merge_study(study, tmp_path / "other")
    assert (len(study.unfiled.all()), study.attempts.all()) == (1, [])


def test_a_take_is_filed_once_even_without_its_log(study, visit, voice):
    take = start(study, visit, "matching", voice["calm"])
    take.close()
    log_path(take.path).write_text("{")
    sound = take.path.read_bytes()
    attempt = file_take(study, take.path)
    assert "log is lost" in attempt.facts.cautions[0]
    # As after a crash between filing it and deleting it.
    take.path.write_bytes(sound)
    assert recover_takes(study).filed == [attempt]
    assert (len(study.recordings.all()), study.unfiled.all()) == (1, [])


def test_a_take_is_filed_though_its_baseline_is_damaged(study, visit, voice, monkeypatch):
    monkeypatch.setattr(protocol_voices, "_FEWEST_WINDOWS", 1)
    calm = record(study, visit, "calm", voice["calm"])
    study.recordings.path(study.recordings.get(calm.recording)).unlink()
    assert record(study, visit, "clashing", voice["angry"]).usable


def test_a_take_that_cannot_be_filed_waits(study, visit, voice):
    (study.folder / "incoming").touch()
    with pytest.raises(VoxlensError, match="Cannot copy"):
        record(study, visit, "matching", voice["calm"])
    assert "could not be filed" in recover_takes(study).notes[0]
    (study.folder / "incoming").unlink()
    assert recover_takes(study).filed[0].usable


@pytest.mark.usefixtures("sitting")
@pytest.mark.parametrize("interrupted", [False, True])
def test_withdrawal_leaves_no_trace_of_a_sitting(study, visit, monkeypatch, interrupted):
    traces = [b"Zelda", b"Quillon", b"her sister", b"headset", b"RIFF", visit.run.token.encode()]
    assert all(trace in everything_in(study.folder) for trace in traces)
    if interrupted:
        monkeypatch.setattr(study, "finish_interrupted_work", study.close)
    done = withdraw(study, "zelda-71")
    assert (done.recordings, done.originals) == (2, ())
    if interrupted:
        open_study(study.folder).close()
    assert not any(trace in everything_in(study.folder) for trace in traces)
    assert list((study.folder / "takes").iterdir()) == []


@pytest.mark.usefixtures("sitting")
def test_a_merge_brings_the_whole_sitting_once_and_honours_withdrawal(study, visit, tmp_path):
    before = everything_in(study.folder)
    with create_study(tmp_path / "main") as main:
        for _ in range(2):
            assert merge_study(main, study.folder).conflicts == 0
            merged = find_visit(main, "Zelda-71", "day 1")
            assert (merged.run, merged.protocol.source) == (visit.run, visit.protocol.source)
            assert main.attempts.all()[:2] == study.attempts.all()
            assert summarise_visit(main, merged).steps[2].ratings == {"stress": 7}
            assert summarise_visit(main, merged).steps[0].status == "skipped"
            assert sorted(conditions(main).values()) == ["easy", "load"]
        assert everything_in(study.folder) == before
        withdraw(main, "Zelda-71")
        merge_study(main, study.folder)
        assert (main.runs.all(), main.unfiled.all(), main.recordings.all()) == ([], [], [])


def test_after_any_merge_one_take_of_a_step_counts(study, visit, voice, tmp_path):
    record(study, visit, "calm", voice["calm"])
    shutil.copytree(study.folder, tmp_path / "copy", ignore=shutil.ignore_patterns("*.lock"))
    with open_study(tmp_path / "copy") as copy:

        def merged():
            report = merge_study(study, copy.folder)
            [calm] = [each.name for each in study.recordings.all() if each.baseline]
            assert (list(conditions(study)), report.conflicts) == ([calm], 0)
            return calm, len(report.notes)

        # The same sound again, which only its token tells from the first take.
        record(copy, visit, "calm", voice["calm"])
        assert merged() == ("calm, take 2.wav", 0)
        choose_attempt(study, study.attempts.all()[0])
        assert merged() == ("calm, take 1.wav", 1)
        record(copy, visit, "calm", voice["calm again"])
        record(study, visit, "calm", voice["angry"])
        assert merged() == ("calm, take 3.wav", 1)


def test_two_sittings_under_one_visit_are_pointed_out(study, visit, tmp_path):
    with create_study(tmp_path / "other") as other:
        begin_visit(other, brief(), "Zelda-71", "Day 1", consent_by="RA")
    assert "different sitting" in merge_study(study, other.folder).notes[0]
    assert len(study.runs.all()) == 2


@pytest.mark.usefixtures("sitting")
def test_an_export_holds_consent_attempts_ratings_and_unfiled_takes(study, visit, tmp_path):
    out = tmp_path / "out"
    assert "not filed" in export_study(study, out, audio=True)[0]
    [consent] = pd.read_csv(out / "consents.csv").itertuples()
    assert (consent.taken_by, consent.text) == ("Quillon", visit.run.consent.text)
    assert (out / consent.protocol_file).read_text() == visit.protocol.source
    attempts = pd.read_csv(out / "attempts.csv")
    assert attempts["step"].tolist() == ["clashing", "pause"]
    assert soundfile.info(out / attempts["file"][0]).duration == 3
    assert attempts["device"][0] == "name: Her own headset"
    assert pd.read_csv(out / "ratings.csv")["value"].tolist() == [7]
    assert len(list((out / "unfiled takes").glob("*.wav"))) == 1
