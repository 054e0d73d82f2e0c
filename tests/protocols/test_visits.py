import re
import subprocess
import sys
from datetime import UTC, datetime

import numpy as np
import pytest
import soundfile

from engine.annotations.tiers import SECOND
from engine.audio.resampling import resample
from engine.audio.take_log import Gap
from engine.errors import VoxlensError
from engine.protocols.loading import load_protocol
from engine.study.store.annotations import Layer
from engine.study.study_tables import labels_by_tier, read_table_or_study
from engine.workflows.protocol.summary import Status, summarise_visit
from engine.workflows.protocol.visit import (
    begin_visit,
    choose_attempt,
    file_ratings,
    file_timed_step,
    find_visit,
    new_take,
)
from engine.workflows.study.withdrawal import withdraw
from tests.protocols.sittings import RATE, brief, conditions, finish, record, start


def step_summary(study, visit, name):
    return next(each for each in summarise_visit(study, visit).steps if each.step.name == name)


def test_consent_comes_first_and_is_kept_with_the_protocol_as_run(study):
    protocol, before = brief(), datetime.now(UTC)
    with pytest.raises(VoxlensError, match="person who took it"):
        begin_visit(study, protocol, "p1", consent_by=" ")
    assert study.people.all() == []
    begin_visit(study, protocol, "p1", consent_by="RA")
    with pytest.raises(VoxlensError, match=r"begun this visit already.*'2'"):
        begin_visit(study, protocol, "P1 ", consent_by="RA")
    visit = find_visit(study, "P1")
    assert visit.run.consent.text.startswith(protocol.consent.text)
    assert (visit.run.consent.taken_by, visit.protocol.source) == ("RA", protocol.source)
    assert before <= visit.run.consent.given <= datetime.now(UTC)
    withdraw(study, "p1")
    with pytest.raises(VoxlensError, match="no consent"):
        new_take(study, visit, visit.steps[0], RATE)


def test_participants_get_the_orders_in_turn_and_a_withdrawal_is_made_up_for(study):
    def order(name):
        return begin_visit(study, load_protocol("short"), name, consent_by="RA").run.steps

    orders = [order(f"p{number}") for number in range(4)]
    assert len(set(orders)) == 4
    withdraw(study, "p2")
    assert [order("p4"), order("p5")] == [orders[2], orders[0]]


def test_a_take_lands_exact_to_the_sample_with_all_that_is_known_of_it(study, visit, voice):
    rate = 44_100
    samples = resample(voice["angry"], RATE, rate)
    take = start(study, visit, "clashing", samples[:50_001], rate)
    take.describe({"name": "USB microphone", "rate": "44100"})
    take.mark("cough")
    take.fill_gap(Gap(50_001, 441))
    take.write(samples[50_442 : 3 * rate - 1])
    attempt = finish(study, take)

    def frames(tier):
        [each] = study.annotations.segments(Layer(attempt.recording, tier))
        return round(each.start * rate / SECOND), round(each.end * rate / SECOND), each.label

    assert frames("step") == (0, 3 * rate - 1, "clashing")
    assert frames("condition") == (0, 3 * rate - 1, "load")
    assert frames("markers") == (50_001, 50_001, "cough")
    assert frames("lost samples")[:2] == (50_001, 50_442)
    recording = study.recordings.get(attempt.recording)
    assert recording.fields == {"task": "stroop", "position": "3"}
    stored, _ = soundfile.read(study.recordings.path(recording))
    np.testing.assert_allclose(stored[:50_001], samples[:50_001], atol=2**-23)
    assert (attempt.facts.started, attempt.facts.device) == (take.log.started, take.log.device)
    assert list(take.path.parent.iterdir()) == []


@pytest.mark.parametrize(
    ("name", "spoil", "reason"),
    [
        ("clashing", lambda x: 0 * x, "only zeros"),
        ("clashing", lambda x: x[:0], "No sound reached the disk"),
        ("clashing", lambda x: np.random.default_rng(0).normal(0, 0.01, len(x)), "No speech"),
        ("clashing", lambda x: x * (np.arange(len(x)) < 0.6 * RATE), r"only 0\.\d s of speech"),
        ("clashing", lambda x: 30 * x, "clipped"),
        ("clashing", lambda x: x + np.random.default_rng(0).normal(0, 0.04, len(x)), "the noise"),
        ("clashing", lambda x: x[: int(1.4 * RATE)], "cut short at 1.4 of 3 s"),
        ("calm", lambda x: x * (np.arange(len(x)) < 2 * RATE), "baseline has only"),
    ],
)
def test_a_spoilt_take_is_kept_unlabelled_with_the_reason(study, visit, voice, name, spoil, reason):
    record(study, visit, name, spoil(voice["calm"]))
    summary = step_summary(study, visit, name)
    assert summary.status is Status.UNUSABLE
    assert re.search(reason, summary.reasons[0])
    assert conditions(study) == {}
    assert summarise_visit(study, visit).baselines == []


def test_many_lost_samples_spoil_a_take_and_a_few_are_a_caution(study, visit, voice):
    for frames, status in [(1600, Status.UNUSABLE), (160, Status.CAUTION)]:
        take = start(study, visit, "matching", voice["calm"])
        take.fill_gap(Gap(8000, frames), 3 * RATE)
        finish(study, take)
        summary = step_summary(study, visit, "matching")
        assert (summary.status, summary.reasons[0][:6]) == (status, f"{frames / RATE:.2f} s")


def test_the_microphone_check_reports_its_own_findings(study, voice):
    visit = begin_visit(study, load_protocol("short"), "p1", consent_by="RA")
    telephone = resample(resample(voice["calm again"], RATE, 8000), 8000, RATE)
    record(study, visit, "microphone check", np.concatenate([np.zeros(5 * RATE), telephone]))
    assert "Bluetooth" in " ".join(step_summary(study, visit, "microphone check").reasons)


def test_a_retake_keeps_the_earlier_take_and_either_can_count(study, visit, voice):
    first = record(study, visit, "calm", voice["calm"])
    second = record(study, visit, "calm", voice["calm again"])
    assert conditions(study) == {"calm, take 2.wav": "baseline"}
    muted = [record(study, visit, "calm", np.zeros(5 * RATE)) for _ in range(2)]
    assert [(each.number, each.counts) for each in muted] == [(3, False), (4, False)]
    assert summarise_visit(study, visit).baselines == [second]
    choose_attempt(study, first)
    assert conditions(study) == {"calm, take 1.wav": "baseline"}
    assert [each.baseline for each in study.recordings.all()] == [True, False, False, False]
    listings = read_table_or_study(study.folder, [], "task").listings.values()
    assert [bool(each.obstacle) for each in listings] == [False, True, True, True]
    study.recordings.remove([first.recording])
    assert "was removed" in step_summary(study, visit, "calm").reasons[0]


def test_a_rating_belongs_to_its_take_even_before_that_is_filed(study, visit, voice):
    step = visit.protocol.step("clashing")
    first = record(study, visit, "clashing", voice["angry"])
    assert step_summary(study, visit, "clashing").reasons == ("It has no stress rating.",)
    for value in (2, 3):
        file_ratings(study, visit, step, {"stress": value})
    take = start(study, visit, "clashing", voice["calm"])
    file_ratings(study, visit, step, {"stress": 8})
    finish(study, take)
    assert step_summary(study, visit, "clashing").ratings == {"stress": 8}
    choose_attempt(study, first)
    assert step_summary(study, visit, "clashing").ratings == {"stress": 3}
    with pytest.raises(VoxlensError, match="from 0 to 10"):
        file_ratings(study, visit, step, {"stress": 11})


def test_the_summary_names_what_is_missing_and_what_changed_between_takes(study, visit, voice):
    for name, microphone in [("clashing", "Headset"), ("calm", "Laptop")]:
        take = start(study, visit, name, voice["calm"])
        take.describe({"name": microphone})
        finish(study, take)
    take = start(study, visit, "matching", voice["calm"])
    summary = summarise_visit(study, visit)
    assert summary.headline == "Usable: 2 of 4 steps. Not filed yet: matching. Not done: pause."
    assert "after a load task" in summary.steps[0].reasons[-1]
    assert "with Headset, but the baseline with Laptop" in summary.steps[2].reasons[0]
    finish(study, take)
    file_timed_step(study, visit, visit.protocol.step("pause"), datetime.now(UTC), 60)
    assert summarise_visit(study, visit).headline == "Every step is usable, 2 with cautions."


def test_correcting_one_takes_speaker_moves_the_whole_sitting(study, visit, voice):
    attempts = [record(study, visit, name, voice["calm"]) for name in ("calm", "matching")]
    study.recordings.move(attempts[0].recording, "p2", "day 1")
    assert {each.participant for each in study.recordings.all()} == {"p2"}
    assert find_visit(study, "p2", "day 1").run.consent == visit.run.consent
    assert not study.people.has_data(visit.run.participant_id)


def test_a_label_that_is_also_the_time_is_reported(study, voice):
    def sit(name, steps):
        visit = begin_visit(study, brief(), name, consent_by="RA")
        for step in steps:
            record(study, visit, step, voice["calm"])

    def findings(target):
        return read_table_or_study(study.folder, [], target).findings

    # The plan alternates, but what counts is what was done.
    for name in ("p1", "p2"):
        sit(name, ["matching", "clashing"])
    [finding] = findings("Condition")
    assert finding.kind == "order_confounded"
    assert "easy came before load in stroop in 2 of 2 visits" in finding.message
    assert "matching came before clashing in 2 of 2 visits" in findings("step")[0].message
    assert findings("speaker") == ()
    sit("p3", ["clashing", "matching"])
    assert findings("condition") == ()
    assert list(labels_by_tier(study.folder)) == ["condition", "step"]


def test_what_the_window_imports_is_light():
    program = (
        "import sys, engine.workflows.protocol.summary;"
        "print(*{'onnxruntime', 'pandas', 'scipy', 'torch'} & set(sys.modules), end='')"
    )
    assert subprocess.check_output([sys.executable, "-c", program]) == b""
