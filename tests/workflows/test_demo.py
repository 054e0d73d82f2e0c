import pytest

from engine.confounds.assessment import Outcome
from engine.reports.results import Counts
from engine.workflows.demo import DEMO_TABLE, evaluate_demo


@pytest.fixture(scope="module")
def demo():
    stages = []
    return evaluate_demo(lambda stage, done, total: stages.append(stage)), stages


def test_a_good_looking_model_is_not_shown_to_beat_the_planted_confound(demo):
    assessment = demo[0].assessment
    assert assessment.metrics["auc"].value > 0.75
    assert assessment.benchmark["c_auc"].value > 0.75
    assert assessment.verdict.outcome is Outcome.NOT_SHOWN
    assert assessment.verdict.p_value > 0.1


def test_every_voice_is_heard_as_speech(demo):
    assert demo[0].counts == Counts(speakers=70, recordings=70, excluded=0)


def test_the_demo_says_that_it_is_synthetic_and_reports_progress(demo):
    results, stages = demo
    assert "synthetic" in results.notices[0]
    assert stages


def test_the_demo_is_small_enough_to_bundle():
    assert sum(path.stat().st_size for path in DEMO_TABLE.parent.rglob("*")) < 1_000_000
