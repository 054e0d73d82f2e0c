import math

import numpy as np
import pytest
import soundfile
from PySide6.QtTest import QTest

from tests.desktop_app.editor.annotator import LEFT
from tests.desktop_app.user import join_clips, press, wait_until


def test_a_loose_file_is_scored_then_added_and_its_scores_kept(
    visitor, study, speech_data, tmp_path
):
    folder = speech_data / "crema-d" / "1001"
    calm, angry = sorted(folder.glob("*_NEU_*"))[:5], sorted(folder.glob("*_ANG_XX*"))[:3]
    calm_s = join_clips(calm, tmp_path / "talk.wav", pause_s=0.5)
    join_clips(calm + angry, tmp_path / "talk.wav", pause_s=0.5)
    visitor.open_file(tmp_path / "talk.wav")
    page, editor, scores = visitor.page, visitor.editor, visitor.editor.scores
    assert "kept in a study" in editor.standing.message
    wait_until(lambda: scores.segments)
    assert all(math.isnan(each.score) and "baseline" in each.reason for each in scores.segments)

    visitor.drag(editor.timeline.waveform, 0.1, 1)
    press(page, "Use as calm baseline")
    wait_until(lambda: not scores.job.running)
    assert "It needs 3 s" in scores.advice.text()

    visitor.drag(editor.timeline.waveform, calm_s, 0.1)
    visitor.keys("Ctrl+B")
    wait_until(lambda: scores.segments)
    assert np.nanmedian([each.score for each in scores.segments if each.start > calm_s]) > 0.5
    second = scores.table.visualRect(scores.table.model().index(1, 0)).center()
    QTest.mouseClick(scores.table.viewport(), LEFT, pos=second)
    assert visitor.view.selection == scores.segments[1][:2]

    visitor.open_study.replace(study)
    visitor.window.go_to(type(page))
    press(page, "Add to the study")
    visitor.wait_for(3)
    assert study.recordings.get(3).participant == "talk"
    press(page, "Keep as suggestions in a tier")
    labels = {label for _, _, label in visitor.stored("model score", recording=3)}
    assert {"model: raised?"} <= labels <= {"model: raised?", "model: not raised?"}

    visitor.label_as("New rater…")
    visitor.type("Rater A")
    visitor.confirm("Add rater")
    assert not any(w.isVisible() for w in (scores, editor.timeline.scores, editor.model_panel))
    assert (scores.segments, editor.sheet.find("model score")) == ([], None)

    visitor.label_as("Final tiers")
    editor.show_keys()
    assert editor.model_panel.isVisible()
    assert "acted" in editor.model_panel.notice.text()


@pytest.mark.parametrize(
    ("content", "cause"), [(None, "no such file"), (b"", "empty"), (b"words", "not audio")]
)
def test_a_bad_file_is_explained(visitor, tmp_path, content, cause):
    path = tmp_path / "<b>bad.wav"
    if content is not None:
        path.write_bytes(content)
    visitor.open_file(path)
    message = visitor.page.banner.message
    assert "<b>bad.wav" in message
    assert cause in message


def test_an_annotation_file_needs_a_recording_to_go_into(visitor, tmp_path):
    visitor.page.open(tmp_path / "talk.TextGrid")
    assert "first open their recording" in visitor.page.banner.message


def test_a_loose_file_goes_into_a_new_study_in_one_step(visitor, answer_dialog, tmp_path):
    soundfile.write(tmp_path / "take.wav", np.zeros(601 * 4000), 4000)
    visitor.open_file(tmp_path / "take.wav")
    answer_dialog(tmp_path / "fresh")
    press(visitor.page, "Add to a new study…")
    visitor.wait_for(1)
    assert "none yet" in visitor.editor.standing.message

    visitor.open_study.withdrawing.emit()
    assert visitor.page.recording is None
