"""From a protocol at a real device, through training, to that model's score on the Live page."""

import numpy as np
import pandas as pd
import pytest

from desktop_app.capture.session import Baseline
from desktop_app.pages.cohort.page import CohortPage
from desktop_app.pages.live.page import LivePage
from desktop_app.pages.models.page import ModelsPage
from desktop_app.pages.protocol.sitting import Phase
from engine.live.baseline import LEAST_SPEECH_S
from tests.desktop_app.protocol.assistant import words_in, write_speech
from tests.desktop_app.user import finish, press, wait_until

ACTORS, NEWCOMER = ("03", "08", "11", "13"), "16"
"""Eight short takes give a model that varies with the moment at which each take began. This
newcomer's anger is plain to all such models; a quieter actor's is not."""
CLIPS = {"calm": "a??N*", "matching": "b??N*", "clashing": "b??W*"}
"""Acted anger stands in for load. Training refuses a take that is a copy of the baseline."""


def run_visit(assistant, actor, speech):
    assistant.admit(f"P{actor}")
    sitting, monitor = assistant.sitting, assistant.page.view.monitor
    assert monitor.session is None
    assert "No baseline yet" in monitor.baseline.text()
    monitor.reveal.setChecked(True)
    for step in sitting.visit.steps:
        assert sitting.step == step
        assistant.record(speech[step.name])
        if step.ratings:
            assistant.rate("10")
    assert sitting.phase is Phase.SUMMARY
    assistant.retake_what_is_unusable(speech)
    assert "The participant can leave" in words_in(assistant.page)
    assert words_in(assistant.theirs) == sitting.visit.protocol.texts.finished
    wait_until(lambda: "s of speech" in monitor.baseline.text())
    press(assistant.page, "Next participant")


@pytest.mark.timeout(900)
def test_a_protocol_trains_the_model_that_then_scores_a_newcomer_live(
    microphone, assistant, window, speech_data, tmp_path, answer_dialog
):
    def speech_of(actor):
        return {
            step: write_speech(speech_data, tmp_path / f"{actor}{step}.wav", actor + clips)
            for step, clips in CLIPS.items()
        }

    assistant.prepare(*CLIPS)
    wait_until(lambda: window.workspace.models.ready)
    for actor in ACTORS:
        run_visit(assistant, actor, speech_of(actor))

    study, cohort = assistant.study, window.pages[CohortPage]
    assert [run.steps[1] for run in study.runs.all()] == ["matching", "clashing"] * 2
    counting = [
        study.recordings.get(each.recording) for each in study.attempts.all() if each.counts
    ]
    assert sorted(each.duration for each in counting) == [2.4] * 8 + [4.5] * 4
    wait_until(lambda: len(cohort.work.snapshot.recordings) == len(study.attempts.all()))

    answer_dialog(tmp_path / "tables")
    press(assistant.page, "Export tidy tables…")
    models = window.go_to(ModelsPage)
    press(models, "Train on the study")
    assert "study is trained" in finish(models)
    assert "Saved the tables" in finish(assistant.page)
    steps = pd.read_csv(tmp_path / "tables" / "steps.csv").query("counts == 1")
    assert steps.filter(like="stress").count().tolist() == [len(ACTORS)]
    starter = steps.groupby("condition")["score"].mean()
    assert starter["easy"] < starter["load"]

    press(models, "Use on the Live page")
    live, choice, speech = window.pages[LivePage], window.workspace.models, speech_of(NEWCOMER)
    wait_until(lambda: choice.ready and live.source.listening)
    assert (choice.model.name, choice.model.card.speakers) == ("study", len(ACTORS))
    assert choice.model.card.notice in live.model_panel.notice.text()
    assert "Score for load" in words_in(live.readout)

    def scores_of(step, settling_s):
        def heard():
            return [
                r.score for r in live.session.readings if r.time > start and r.score is not None
            ]

        with assistant.speaking(speech[step], live.source):
            start = live.session.take.seconds + settling_s
            if step == "calm":
                wait_until(lambda: live.session.baseline_speech > LEAST_SPEECH_S)
                if live.session.baseline is Baseline.RECORDING:
                    live.readout.finish.click()
            wait_until(lambda: len(heard()) >= 7)
        return np.median(heard())

    press(live, "Record baseline")
    # A window reaches 3.5 s back, into the calm speech before.
    assert scores_of("calm", 0) < 0.5 < scores_of("clashing", 3.5)
    press(live, "Stop and save")
