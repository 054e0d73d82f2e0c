"""A take is only ever set against a baseline from its own visit, room and microphone."""

import numpy as np
import pytest
import soundfile

from engine.protocols.loading import parse_protocol
from engine.study.twin_tasks import NO_BASELINE, NO_TWIN, find_twins
from engine.study.visit_baselines import OTHER_ROOM
from engine.workflows.protocol.summary import NOT_TRAINED_ON, summarise_visit
from engine.workflows.protocol.tables import tidy_tables
from engine.workflows.protocol.visit import begin_visit
from tests.protocols.sittings import RATE, TEXT, brief, finish, record, start


def in_noise(samples):
    return samples + np.random.default_rng(0).normal(0, 0.2 * samples.std(), len(samples))


def left_out(study):
    twins = find_twins(study)
    return {twins.whole.texts("file")[row]: why for row, why in twins.left_out.items()}


def test_a_baseline_for_a_new_room_leaves_earlier_takes_their_own(study, visit, voice):
    record(study, visit, "calm", voice["calm"])
    record(study, visit, "matching", voice["calm again"])
    record(study, visit, "clashing", in_noise(voice["angry"]))
    _, easy, load, _ = summarise_visit(study, visit).steps
    assert (easy.reasons, load.reasons[:2]) == ((), (OTHER_ROOM, NOT_TRAINED_ON))
    assert left_out(study) == {"clashing, take 1.wav": OTHER_ROOM, "matching, take 1.wav": NO_TWIN}
    before = tidy_tables(study).steps["score"]

    record(study, visit, "calm", in_noise(voice["calm"]))
    _, easy, load, _ = summarise_visit(study, visit).steps
    assert "baseline's take 1" in easy.reasons[0]
    assert OTHER_ROOM not in load.reasons
    after = tidy_tables(study).steps["score"]
    assert after.notna().tolist() == [False, True, True, False]
    assert after[1] == pytest.approx(before[1])


def test_a_take_on_another_microphone_has_no_score_and_is_not_trained_on(study, visit, voice):
    for step, speech, source in [("calm", "calm", "Desk"), ("clashing", "angry", "Headset")]:
        take = start(study, visit, step, voice[speech])
        take.describe({"name": "default", "source": source})
        finish(study, take)
    why = "It was recorded with Headset, but the baseline with Desk."
    windows = tidy_tables(study).windows.query("step == 'clashing'")
    assert (windows["score"].count(), set(windows["reason"])) == (0, {why})
    assert left_out(study) == {"clashing, take 1.wav": why}


def test_another_voice_is_a_caution_and_no_part_of_the_steps_score(study, voice, speech_data):
    clips = sorted(speech_data.glob("emodb/audio/08a0?N*"))
    hers = np.concatenate([soundfile.read(f)[0] for f in clips])
    longer = parse_protocol(TEXT.replace("seconds = 3", "seconds = 9"), "")
    visit = begin_visit(study, longer, "P1", consent_by="RA")
    record(study, visit, "calm", voice["calm"])
    assert record(study, visit, "clashing", voice["angry"]).facts.cautions == ()
    both = np.concatenate([voice["calm again"][: 3 * RATE], 0.5 * hers])
    assert "another voice" in record(study, visit, "matching", both).facts.cautions[0]
    tables = tidy_tables(study)
    windows, step = tables.windows.query("step == 'matching'"), tables.steps.iloc[-1]
    his = windows[windows["warning"] == ""]["score"].dropna()
    assert 0 < step["scored_windows"] == len(his) < windows["score"].count()
    assert step["score"] == pytest.approx(his.mean())


def test_training_borrows_no_baseline_from_another_day(study, visit, voice):
    record(study, visit, "calm", voice["calm"])
    later = begin_visit(study, brief(), "Zelda-71", "day 2", consent_by="RA")
    record(study, later, "matching", voice["calm again"])
    record(study, later, "clashing", voice["angry"])
    assert list(left_out(study).values()) == [NO_BASELINE] * 2
