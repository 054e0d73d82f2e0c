"""Rows that cannot be right are named as the user's spreadsheet numbers them."""

import pytest

import voxlens
from tests.tables.forms import as_text, declared_separator, plain, saved, spss, workbook


def cohort(*more):
    people = [
        [f"p{n}", ["female", "male"][n % 2], str(30 + n), str(n // 2 % 2), str(n)]
        for n in range(20)
    ]
    return [["speaker", "sex", "age", "ill", "phq"], *people, *more]


def audited(table, confounds=("sex", "age")):
    return voxlens.audit(table, target="ill", confounds=confounds, folds=2)


def slips(results):
    return " ".join(each.message for each in results.findings if each.kind == "table_slip")


def titled(rows, folder):
    return saved(folder, 'Our\n"two-line\ntitle"\n\n' + as_text(rows))


@pytest.mark.parametrize(
    ("form", "header"), [(plain, 1), (declared_separator, 1), (titled, 4), (workbook, 4), (spss, 0)]
)
@pytest.mark.parametrize(
    ("row", "message"),
    [
        (["p0", "male", "30", "0", "0"], "Speaker 'p0' is 'male' here but 'female' in row {first}"),
        (["p0", "female", "30", "1", "0"], "p0 has another label in row {first}"),
        (["new", "male", "-99", "1", "0"], "-99 is not an age"),
    ],
)
def test_a_slip_is_refused_with_its_row(form, header, row, message, tmp_path):
    with pytest.raises(voxlens.VoxlensError) as refusal:
        audited(form(cohort(row), tmp_path))
    assert f"row {header + 21}, column" in str(refusal.value)
    assert message.format(first=header + 1) in str(refusal.value)


def test_every_impossible_age_is_named(tmp_path):
    rows = cohort(["a", "male", "999", "1", "0"], ["b", "male", "-9", "1", "0"])
    rows[0][2] = "Age (years)"
    with pytest.raises(voxlens.VoxlensError, match=r"row 22.*999 is not an age.*See also row 23"):
        audited(plain(rows, tmp_path), "age (years)")


def test_slips_that_no_figure_rests_on_are_told(tmp_path):
    rows = cohort(["p0", "M", "999", "1", "-99"])
    said = slips(audited(plain(rows, tmp_path), "phq"))
    assert "row 22, column 'sex': Speaker 'p0' is 'male' here but 'female' in row 2" in said
    assert "row 22, column 'age': 999 is not an age" in said
    assert "In phq, -99 was taken as a number (row 22)" in said
    assert "these have several: p0 (row 2, row 22)" in said
    assert str(tmp_path) not in said


def test_people_recorded_in_both_conditions_are_no_slip(tmp_path):
    again = [[*row[:3], str(1 - int(row[3])), row[4]] for row in cohort()[1:]]
    assert slips(audited(plain(cohort(*again), tmp_path))) == ""


def test_a_file_listed_twice_with_two_labels_is_refused(tmp_path):
    rows = [["file", "speaker", "ill"], ["a", "p", "1"], ["b", "p", "0"], ["a", "p", "no"]]
    with pytest.raises(voxlens.VoxlensError, match=r"row 4.*a has another label in row 2"):
        voxlens.evaluate(plain(rows, tmp_path), target="ill")


def test_a_script_can_tell_when_the_positive_class_must_be_named(tmp_path):
    rows = [[*row[:3], {"0": "A", "1": "B"}.get(row[3], row[3])] for row in cohort()]
    with pytest.raises(voxlens.UnclearPositiveError, match="one of: A, B"):
        audited(plain(rows, tmp_path))


def test_an_import_tells_of_slips_beforehand(tmp_path):
    table = plain(cohort(["p0", "male", "999", "1", "0"]), tmp_path)
    said = " ".join(voxlens.preview_study_import(tmp_path / "study", [table]).remarks)
    assert "row 22, column 'sex': Speaker 'p0' is 'male' here but 'female' in row 2" in said
    assert "row 22, column 'age': 999 is not an age" in said
    assert "Row 22 repeats row 2, but its ill is '1' and not '0'" in said
