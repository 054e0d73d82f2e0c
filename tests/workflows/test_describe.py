import pytest

from engine.workflows.describe import describe_table


@pytest.mark.parametrize(
    ("first", "second", "score"),
    [
        ("MMSE", "AI_risk (%)", "AI_risk (%)"),
        ("MMSE score", "Voice score", None),
        ("MMSE score", "Probability", "Probability"),
        ("MMSE", "Education", None),
        ("MMSE score", "Education", None),
        ("PHQ9_score", "Education", None),
    ],
)
def test_a_column_is_taken_for_the_scores_only_where_no_other_could_be(
    tmp_path, first, second, score
):
    rows = [f"{'FM'[n % 2]},{'AB'[n // 3]},{'XY'[n // 4]},{20 + n},{n / 7}" for n in range(6)]
    (tmp_path / "t.csv").write_text("\n".join([f"Geslacht,Centre,Dx,{first},{second}", *rows]))
    summary = describe_table(tmp_path / "t.csv")
    assert (summary.likely_score, summary.likely_targets) == (score, ("Dx",))
    assert {"Geslacht", "Centre"} <= set(summary.likely_confounds)


@pytest.mark.parametrize(("ids", "speaker"), [("abca", "Patient ID"), ("abcd", None)])
def test_patients_with_several_rows_are_speakers(tmp_path, ids, speaker):
    (tmp_path / "t.csv").write_text("Patient ID,score\n" + "".join(f"{each},1\n" for each in ids))
    assert describe_table(tmp_path / "t.csv").speaker_column == speaker
