from datetime import UTC, datetime, timedelta

import numpy as np
import pandas as pd
import pytest
import soundfile

from engine.classifiers.model import load_model
from engine.errors import VoxlensError
from engine.live.replay import hear_baseline
from engine.live.scorer import LiveScorer
from engine.workflows.protocol.tables import tidy_tables
from engine.workflows.protocol.visit import begin_visit, file_ratings, file_timed_step
from engine.workflows.study.by_folder import study_tables
from tests.protocols.sittings import RATE, brief, finish, record, start


def test_the_tables_hold_the_live_trace_on_the_clock(study, visit, voice, tmp_path):
    calm = record(study, visit, "calm", voice["calm"])
    record(study, visit, "clashing", np.zeros(RATE))
    take = start(study, visit, "clashing", voice["angry"][:20_000])
    take.mark("=door slams")
    take.write(voice["angry"][20_000 : 3 * RATE])
    load = finish(study, take)
    file_ratings(study, visit, visit.protocol.step("clashing"), {"stress": 7})
    rested = datetime.now(UTC)
    file_timed_step(study, visit, visit.protocol.step("pause"), rested, 60, [(30, "saliva")])
    later = begin_visit(study, brief(), "Zelda-71", "day 2", consent_by="RA")
    record(study, later, "matching", voice["calm"])
    study_tables(study.folder, tmp_path / "out")
    windows, steps, markers = (
        pd.read_csv(tmp_path / "out" / f"{name}.csv") for name in ("windows", "steps", "markers")
    )

    def path(attempt):
        return study.recordings.path(study.recordings.get(attempt.recording))

    def seconds_after(moment, texts):
        return [(datetime.fromisoformat(text) - moment) / timedelta(seconds=1) for text in texts]

    model = load_model()
    scorer = LiveScorer(model, RATE, hear_baseline(model, [(path(calm), None, None)]))
    blocks = np.split(soundfile.read(path(load), dtype="float32")[0], 30)
    live = [reading for block in blocks for reading in scorer.feed(block)]
    own = windows[windows["condition"] == "load"]
    assert own["score"].count() >= 3
    for column in ("score", "low", "high"):
        heard = np.array([getattr(reading, column) for reading in live], dtype=float)
        np.testing.assert_allclose(own[column], heard, atol=1e-5)
    ends = [0.5, 1, 1.5, 2, 2.5, 3]
    assert seconds_after(take.log.started, own["end_utc"]) == pytest.approx(ends, abs=1e-3)
    assert own["markers"].fillna("").tolist() == ["", "", "'=door slams", "", "", ""]
    assert seconds_after(take.log.started, markers["time_utc"])[0] == pytest.approx(1.25, abs=1e-3)
    assert seconds_after(rested, markers["time_utc"])[1] == pytest.approx(30, abs=1e-3)
    assert set(windows["notice"]) == set(steps["notice"]) == {model.card.notice}

    assert steps[["step", "attempt", "counts", "rating_stress"]].fillna(0).values.tolist() == [
        ["calm", 1, 1, 0],
        ["clashing", 1, 0, 0],
        ["clashing", 2, 1, 7],
        ["pause", 1, 1, 0],
        ["matching", 1, 1, 0],
    ]
    assert steps["score"].notna().tolist() == [False, False, True, False, False]
    assert steps["score"][2] == pytest.approx(own["score"].mean())
    assert steps["pitch_hz"][2] > 1.3 * steps["baseline_pitch_hz"][2]
    # Another day's baseline is not borrowed, but the voice is still measured.
    assert "no baseline" in steps["reason"][4]
    assert 90 < steps["pitch_hz"][4] < 150


def test_imported_and_missing_recordings_get_a_row(study, voice, tmp_path):
    for name in ("calm", "angry"):
        soundfile.write(tmp_path / f"{name}.wav", voice[name][: 2 * RATE], RATE)
        study.recordings.add(tmp_path / f"{name}.wav", "p1", link=True)
    (tmp_path / "angry.wav").unlink()
    steps = tidy_tables(study).steps
    assert steps["windows"].tolist() == [4, 0]
    assert steps["pitch_hz"].notna().tolist() == [True, False]
    assert "no such file" in steps["reason"][1]


def test_only_its_own_earlier_tables_are_replaced(study, visit, tmp_path):
    file_timed_step(study, visit, visit.protocol.step("pause"), datetime.now(UTC), 60)
    for _ in range(2):
        assert tidy_tables(study, tmp_path / "out").steps["step"].tolist() == ["pause"]
    (tmp_path / "out" / "steps.csv").write_text("day,steps\n1,8000\n")
    with pytest.raises(VoxlensError, match="did not write"):
        tidy_tables(study, tmp_path / "out")
    with pytest.raises(VoxlensError, match="inside a study"):
        tidy_tables(study, study.folder / "tables")
