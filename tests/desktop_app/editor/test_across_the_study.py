import numpy as np
import soundfile

from engine.annotations.tiers import TURNS
from engine.exchange.files import read_annotations
from engine.study.store.study import open_study
from engine.study.store.tiers import TierSpec
from tests.desktop_app.editor.annotator import at
from tests.desktop_app.user import finish, press, wait_until


def search(user, text):
    user.keys("Ctrl+F")
    user.type(text)
    wait_until(lambda: "found" in user.editor.labels.summary.text())
    return [row[-1] for row in user.editor.labels.table.rows]


def start_review(user, kind):
    review = user.editor.review
    user.editor.tabs.setCurrentWidget(review)
    review.kind.setCurrentText(kind)
    press(review, "Start")
    wait_until(lambda: not review.job.running)


def test_search_and_stepping_reach_other_recordings(user):
    user.give("words", at(1, 2, "Straße"), at(3, 4, "road"))
    user.give("words", at(5, 6, "die strasse"), recording=2)
    assert search(user, "STRASSE") == ["Straße", "die strasse"]
    user.keys("Return Return")
    user.wait_for(2)
    assert user.editor.sheet.segment == at(5, 6, "die strasse")
    assert "2 of 2" in user.page.subtitle.text()
    user.keys("Ctrl+PgUp")
    user.wait_for(1)
    user.open_study.show_requested.emit(2, ("words", at(5, 6, "die strasse")))
    user.wait_for(2)
    assert user.view.selection == (5, 6)


def test_undo_brings_what_it_changes_into_view(user):
    user.view.select(8, 9)
    user.keys("Down 1 2")
    user.view.show(0, 2)
    user.keys("Ctrl+Z")
    assert user.stored("affect") == [(8, 9, "calm")]
    assert user.view.start <= 8 < 9 <= user.view.end
    user.keys("Ctrl+PgDown")
    user.wait_for(2)
    user.keys("Ctrl+Z")
    user.wait_for(1)
    assert user.stored("affect") == []
    assert user.view.selection == (8, 9)


def test_the_review_queue_plays_each_segment_and_takes_one_key_for_it(microphone, user):
    user.give("affect", at(1, 1.3), at(2, 3, "calm"), at(4, 4.3))
    user.give("affect", at(6, 6.3), recording=2)
    heard = []
    user.editor.transport.player.moved.connect(heard.append)
    user.keys("Down")
    start_review(user, "Unlabelled")
    for end, key in ((1.3, "1"), (4.3, "Shift+N"), (1.3, "2"), (4.3, "N"), (6.3, "1")):
        wait_until(lambda end=end: heard[-1:] == [end])
        user.keys(key)
    assert user.stored("affect") == [(1, 1.3, "tense"), (2, 3, "calm"), (4, 4.3, "")]
    assert user.stored("affect", recording=2) == [(6, 6.3, "calm")]
    assert "last" in user.editor.review.advice.text()


def test_undo_takes_the_review_queue_back_and_it_then_goes_on(microphone, user):
    user.give("affect", at(1, 1.3), at(4, 4.3))
    user.give("affect", at(6, 6.3), recording=2)
    user.keys("Down")
    start_review(user, "Unlabelled")
    user.keys("1 Ctrl+Z 2 1")
    user.wait_for(2)
    user.keys("Ctrl+Z")
    user.wait_for(1)
    user.keys("2")
    user.wait_for(2)
    assert user.stored("affect") == [(1, 1.3, "tense"), (4, 4.3, "tense")]


def test_the_least_confident_come_first_and_a_hasty_key_changes_nothing(user):
    user.give("affect", at(0, 1, "calm", 0.9), at(3, 4, "calm", 0.5))
    user.give("affect", at(5, 6, "tense", 0.7), recording=2)
    user.keys("Down")
    start_review(user, "Least confident")
    user.keys("A")
    user.editor.segments.give_label(2)  # Before the next recording can have loaded.
    user.wait_for(2)
    user.keys("Del")
    user.wait_for(1)
    assert user.stored("affect") == [(0, 1, "calm?"), (3, 4, "calm")]
    assert user.stored("affect", recording=2) == []


def test_a_rater_sees_and_exports_only_their_own_work(user, study, answer_dialog, tmp_path):
    user.give("words", at(1, 2, "a word"), at(4, 5, "secret guess", 0.9))
    user.give("words", at(7, 8, "model: secret"), recording=2)
    user.give("affect", at(1, 2, "secret final"))
    user.give("affect", at(1, 3, "secret of B"), rater="Rater B")
    assert len(search(user, "secret")) == 3

    user.label_as("New rater…")
    user.type("Rater A")
    user.keys("Return")
    assert len(user.editor.labels.table.rows) == 0
    wait_until(lambda: user.editor.labels.summary.text() == "0 labels found")
    user.open_study.show_requested.emit(1, ("affect", at(1, 3, "secret of B")))
    assert user.editor.label_bar.field.text() == ""
    user.keys("F2 C")
    user.field("For").setCurrentIndex(1)
    user.confirm("Copy boundaries")
    user.keys("Home Ctrl+Right 2 Up Del")
    assert user.stored("affect", rater="Rater A") == [(1, 2, "tense"), (4, 5, "")]
    assert user.stored("affect", recording=2, rater="Rater A") == [(7, 8, "")]
    assert len(user.stored("words")) == 2

    answer_dialog(tmp_path / "mine.csv")
    user.command("Export as CSV")
    assert "Exported" in finish(user.page)
    exported = (tmp_path / "mine.csv").read_text()
    assert "tense" in exported
    assert "secret" not in exported

    user.label_as("Final tiers")
    assert user.editor.sheet.find("affect").segments == [at(1, 2, "secret final")]


def test_a_rater_who_comes_back_is_still_blind(user, study):
    user.give("affect", at(1, 2, "secret final"))
    user.label_as("New rater…")
    user.type("Rater A")
    user.keys("Return")
    user.open_study.replace(None)
    user.open(open_study(study.folder))
    assert user.page.rater_choice.choice.currentText() == "Rater A"
    assert user.editor.sheet.find("affect").segments == []
    user.open_study.replace(None)


def test_annotations_go_out_and_come_in_with_their_notes(user, answer_dialog, tmp_path):
    user.give("words", at(1, 3, 'say "é"'), at(2, 4, "guess", 0.5))
    answer_dialog(tmp_path / "talk.TextGrid")
    user.command("Export as Praat")
    assert "suggestions" in finish(user.page)
    assert read_annotations(tmp_path / "talk.TextGrid").tiers[0].segments[0] == at(1, 3, 'say "é"')
    user.command("Import annotations")
    assert "there already: 2 segments" in finish(user.page)
    user.command("Export as Praat")
    assert "one of the inputs" in finish(user.page)

    user.keys("Ctrl+PgDown")
    user.wait_for(2)
    user.page.open(tmp_path / "talk.TextGrid")
    assert "Imported 2 segments" in finish(user.page)
    assert user.stored("words", recording=2) == [(1, 3, 'say "é"'), (2, 4, "guess")]
    user.open_study.history.undo()
    assert user.stored("words", recording=2) == []


def test_turns_are_found_throughout_and_the_participant_marked(user, study, speech_data):
    talk = study.recordings.add(speech_data / "conversation" / "sample.wav", "P3")
    study.recordings.path(study.recordings.get(2)).unlink()
    study.tiers.add(TierSpec(TURNS))
    user.give(TURNS, at(10, 12, "mine"), recording=talk)
    user.page.show_recording(talk)
    user.wait_for(talk)
    user.command("Find speaker turns")
    user.confirm("Find speaker turns")
    press(user.page, "Cancel")
    assert user.stored(TURNS, talk) == [(10, 12, "mine")]

    user.command("Find speaker turns")
    user.field("For").setCurrentIndex(1)
    user.confirm("Find speaker turns")
    assert "talk2.wav could not be read" in finish(user.page)
    turns = user.stored(TURNS, talk)
    assert {label for *_, label in turns} == {"mine", "speaker 1?", "speaker 2?"}
    assert [turn for turn in turns if turn[0] < 12 and turn[1] > 10] == [(10, 12, "mine")]

    user.keys("Ctrl+Right P")
    assert study.recordings.get(talk).voice == "speaker 1"
    assert "The participant" in user.editor.label_bar.hint.text()
    user.open_study.history.undo()
    assert study.recordings.get(talk).voice == ""


def test_a_read_only_study_and_missing_audio_are_explained(user, study):
    user.give("words", at(1, 2, "kept"))
    path = study.recordings.path(study.recordings.get(1))
    path.rename(path.with_suffix(".away"))
    user.open(open_study(study.folder, write=False))
    assert "no longer at" in user.page.banner.message
    assert "reading only" in user.editor.standing.message
    user.drag(user.lane("words"), 2, 3)
    user.keys("Home Ctrl+Right Del Space")
    assert user.stored("words") == [(1, 2, "kept")]

    path.with_suffix(".away").rename(path)
    press(user.page, "Try again")
    wait_until(lambda: user.editor.timeline.sound.picture)
    user.open_study.replace(None)
    assert not user.editor.isVisible()


def test_a_long_recording_is_not_analysed_and_its_kept_overview_goes_with_it(user, study, tmp_path):
    samples = np.zeros(700 * 4000, dtype=np.float32)
    samples[650 * 4000] = 0.5
    soundfile.write(tmp_path / "long.wav", samples, 4000)
    user.open_file(tmp_path / "long.wav")
    assert user.view.width == 30
    assert not user.editor.scores.job.running
    assert not user.window.workspace.models.busy
    press(user.page, "Add to the study")
    user.wait_for(3)
    finish(user.page)
    cache = study.audio.cache / "embeddings.sqlite"
    assert b"extremes" in cache.read_bytes()

    soundfile.write(user.page.recording.path, 0 * samples, 4000)
    for recording in (1, 3):
        user.page.show_recording(recording)
        user.wait_for(recording)
    finish(user.page)
    assert user.editor.timeline.sound.outline.peak == 0.5

    study.recordings.remove([3])
    user.open_study.cohort_changed.emit()
    user.wait_for(1)
    assert b"extremes" not in cache.read_bytes()
