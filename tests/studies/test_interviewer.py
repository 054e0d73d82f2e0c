import numpy as np

import voxlens
from benchmarks.interviewer import overlap, splice
from engine.annotations.tiers import SECOND, Segment
from engine.segmentation.one_speaker import keep_only
from engine.segmentation.speech import Span
from engine.study import voice_checks
from engine.study.store.study import open_study
from engine.study.study_tables import read_table_or_study
from engine.study.voices import Voices

ASKERS = {"1002": "1001", "1003": "1001", "1004": "1001", "1006": "1001", "1008": "1001"}
ASKERS |= {"1009": "1011", "1012": "1012"}
"""One interviewer is a stranger, and one participant is alone."""


def test_only_a_voice_that_others_interviews_share_is_removed(crema, tmp_path):
    calm = crema[crema["emotion"] == "neutral"].groupby("speaker")["file"].agg(list)
    asked = {}
    for place, (person, asker) in enumerate(ASKERS.items()):
        questions, answers = calm[asker][place:], calm[person][::-1]
        turns = [questions[:2], answers[:2], questions[2:3], answers[2:3]]
        asked[person] = splice(tmp_path / "audio" / f"{person}.wav", turns)[::2]
    (tmp_path / "audio" / "1009 again.wav").write_bytes(
        (tmp_path / "audio" / "1009.wav").read_bytes()[:-2]
    )
    study = tmp_path / "study"
    preview = voxlens.preview_study_import(study, tmp_path / "audio", pattern="{speaker:4}*")
    voxlens.import_study(study, preview)

    report = voxlens.remove_interviewer(study)
    assert sorted(report.undecided) == ["1009 again.wav", "1009.wav", "1012.wav"]
    table = read_table_or_study(study, ())
    for person, listing in zip(table.texts("speaker"), table.listings.values(), strict=True):
        if ASKERS[person] == "1001":
            assert overlap(listing.within, asked[person]) < 0.2
            assert overlap(listing.within, [(0, 99)]) > 3
        else:
            assert "Mark which one" in listing.obstacle

    with open_study(study) as opened:
        changes = (voice_checks.swapped, voice_checks.confirmed, voice_checks.all_kept)
        for each, change in zip(opened.recordings.all()[5:], changes, strict=True):
            changed = change(voice_checks.voices_in(opened, each.id))
            voice_checks.save_voices(opened, each.id, changed)
    assert voxlens.remove_interviewer(study).untouched == 8


def test_corrections_of_turns_with_any_labels():
    turns = [Segment(0, SECOND, "INV", True), Segment(SECOND, 4 * SECOND, "PAR", True)]
    unmarked = Voices(turns, "")
    sketch = voice_checks.sketch(unmarked, 8)
    assert (sketch.undecided, sketch.kept_s, sketch.removed_s) == (True, 3, 1)
    assert sketch.strip == "r" * 50 + "k" * 150 + " " * 200
    assert voice_checks.sample(unmarked, kept=False) == [(0, 1)]
    confirmed = voice_checks.confirmed(unmarked)
    assert (confirmed.within(), confirmed.drafted) == (((1, 4),), False)
    assert voice_checks.swapped(confirmed).within() == ((0, 1),)
    assert voice_checks.swapped(voice_checks.swapped(confirmed)) == confirmed
    assert voice_checks.all_kept(unmarked).alone


def test_the_undetected_ends_of_the_other_voice_are_silenced_but_no_own_pause():
    samples, own = np.ones(60_000, np.float32), [Span(0, 10_000), Span(20_000, 30_000)]
    own.append(Span(50_000, 60_000))
    assert keep_only(samples, sorted([*own, Span(35_000, 45_000)]), own) == own
    assert np.flatnonzero(samples == 0).tolist() == list(range(30_000, 50_000))
