import unicodedata

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.errors import VoxlensError
from engine.evaluation.scored import TRAINING_ONLY
from engine.evaluation.target import Target, TargetKind
from engine.study.categories import read_categories
from engine.study.cohort import read_cohort
from engine.study.confound_columns import parse_specs, read_confounds
from engine.study.fold_columns import choose_folds
from engine.study.labels import read_labels
from engine.study.numbers import read_numbers
from engine.study.recordings import Columns, recordings_in
from engine.study.standard_columns import read_speaker_ids
from engine.study.tables import Table


@pytest.mark.parametrize(
    ("texts", "numbers"),
    [
        (["0,5", "1,250", "-3", "−2", "1e-3"], [0.5, 1.25, -3, -2, 0.001]),
        (["1,234.5", "2,000", "1 500", "1,000,000"], [1234.5, 2000, 1500, 1e6]),
        (["1.234,5", "2.000"], [1234.5, 2000]),
        (["1.234", "12%", "7.5 %", "2.5E-120"], [1.234, 0.12, 0.075, 2.5e-120]),
        (["", "NA", "n/a", "#N/A", "4"], [np.nan] * 4 + [4]),
    ],
)
def test_numbers_as_people_type_them(column_of, texts, numbers):
    np.testing.assert_array_equal(read_numbers(column_of("x", texts), "x"), numbers)


@pytest.mark.parametrize(
    ("texts", "delimiter", "message"),
    [
        (["5", "1,234"], "\t", r"row 3.*could be 1\.234 or 1234"),
        (["5", "1.234"], ";", r"row 3.*could be 1\.234 or 1234"),
        (["5", "forty"], ",", "row 3.*'forty' is not a number"),
        (["5", "inf"], ",", "row 3.*'inf' is not a number"),
        (["5", "1e999"], ",", "row 3.*is not a number"),
        (["5", "1.234.5"], ",", "row 3.*is not a number"),
    ],
)
def test_an_unclear_number_is_named_with_its_row(column_of, texts, delimiter, message):
    with pytest.raises(VoxlensError, match=message):
        read_numbers(column_of("x", texts, delimiter), "x")


@pytest.mark.parametrize(
    ("text", "number"),
    [
        ("x;y\n1,125;2", 1.125),
        ("x;y\n1.125;0.5", 1.125),
        ("x\ty\n1,125\t0,5", 1.125),
        ('x,y\n1.125,"1,2"', 1.125),
        ("x\ty\n1.125\t0,5", None),
        ("x;y\n1,125;0.5", None),
    ],
)
def test_the_rest_of_the_table_shows_what_marks_decimals(table_of, text, number):
    if number:
        assert read_numbers(table_of(text), "x").tolist() == [number]
    else:
        with pytest.raises(VoxlensError, match="or 1125"):
            read_numbers(table_of(text), "x")


@given(st.lists(st.floats(allow_nan=False, allow_infinity=False), min_size=1))
def test_numbers_that_a_program_wrote_read_back_exactly(numbers):
    table = Table("t.csv", ("x",), [[repr(x)] for x in numbers], list(range(len(numbers))), ",")
    assert read_numbers(table, "x").tolist() == numbers


def test_spellings_of_a_category_are_merged_and_reported(column_of):
    sexes = read_categories(column_of("Sex", ["female", "female", "FEMALE", "F", "m", "NA"]), "sex")
    assert sexes.values == ["female"] * 4 + ["m", None]
    assert "'female' = 'F' = 'FEMALE'" in sexes.findings[0].message


def test_ids_stay_text(column_of):
    speakers = read_speaker_ids(column_of("speaker", ["007", "7", "NA", "P1", "p1"]), "speaker")
    assert speakers.values == ["007", "7", "NA", "P1", "P1"]


@pytest.mark.parametrize(
    ("negative", "positive"),
    [
        ("0", "1"),
        ("No", "Yes"),
        ("FALSE", "true"),
        ("0.0", "1.0"),
        ("control", "AD"),
        ("not ill", "ill"),
    ],
)
def test_an_evident_positive_class(column_of, negative, positive):
    labels = read_labels(column_of("y", [positive, negative, "n/a"]), "y", None)
    assert labels.target.classes == (negative, positive)
    np.testing.assert_array_equal(labels.values, [1, 0, np.nan])


@pytest.mark.parametrize("classes", [["1", "2"], ["A", "B"], ["calm", "control"]])
def test_any_other_positive_class_is_asked_for(column_of, classes):
    with pytest.raises(VoxlensError, match="--positive"):
        read_labels(column_of("y", classes), "y", None)
    assert read_labels(column_of("y", classes), "y", classes[0].lower()).values.tolist() == [1, 0]


@pytest.mark.parametrize(
    ("values", "positive", "kind"),
    [
        ("aabbcc", None, TargetKind.CLASSES),
        ("112233", None, TargetKind.CLASSES),
        ("1234567", None, TargetKind.NUMBER),
        ("aabbcc", "b", TargetKind.BINARY),
    ],
)
def test_kinds_of_target(column_of, values, positive, kind):
    assert read_labels(column_of("y", values), "y", positive).target.kind is kind


@pytest.mark.parametrize(
    ("values", "message"),
    [(["1", "yes"], "only one class"), (["", ""], "blank in every row"), ("001019", "row 7.*'9'")],
)
def test_a_target_that_cannot_be_learnt(column_of, values, message):
    with pytest.raises(VoxlensError, match=message):
        read_labels(column_of("y", values), "y", None)


@pytest.mark.parametrize(
    ("rows", "spec", "message"),
    [
        ("a,0,f,30\na,1,m,30", "sex", "row 3.*'a' is 'm' here but 'f' in row 2"),
        ("a,0,f,30\nb,1,m,999", "age", "row 3.*999 is not an age"),
        ("a,0,f,30\nb,1,m,old", "age=40", "row 3.*'old' is not a number"),
        ("a,0,f,30\nb,1,m,31", "age=50,40", "rising numbers"),
        ("a,0,f,30\nb,1,m,31", "Y", "is the target"),
    ],
)
def test_a_faulty_confound_is_named(table_of, rows, spec, message):
    cohort = read_cohort(table_of(f"speaker,y,sex,age\n{rows}"), Columns(), "y", None)
    with pytest.raises(VoxlensError, match=message):
        read_confounds(cohort, parse_specs(spec))


def test_given_folds_and_splits(table_of):
    text = "speaker,y,fold,part\na,0,10,Train\na,1,10,train\nb,0,2,dev\nc,1,1,TEST\nd,,,"
    cohort = read_cohort(table_of(text), Columns(), "y", None)
    assert choose_folds(cohort, "fold", None, 0).tolist() == [2, 2, 1, 0]
    assert choose_folds(cohort, 5, "part", 0).tolist() == [TRAINING_ONLY] * 3 + [0]


@pytest.mark.parametrize(("folds", "split"), [("part", None), (5, "part")])
def test_a_speaker_on_both_sides_is_refused(table_of, folds, split):
    cohort = read_cohort(
        table_of("speaker,y,part\na,0,train\nb,1,test\nA,1,test"), Columns(), "y", None
    )
    with pytest.raises(VoxlensError, match=r"row 4.*Keep each speaker on one side"):
        choose_folds(cohort, folds, split, 0)


def test_files_are_found_from_another_systems_table(table_of, tmp_path):
    (tmp_path / "audio").mkdir()
    file = tmp_path / "audio" / unicodedata.normalize("NFD", "é.wav")
    file.touch()
    [recording] = recordings_in(table_of("file,start,end\naudio\\é.wav,,1.5", ["file"]), Columns())
    assert (recording.path.samefile(file), recording.start, recording.end) == (True, None, 1.5)


ANGER = Target("y", TargetKind.BINARY, ("neutral", "anger"))


@pytest.mark.parametrize(
    ("like", "values", "positive", "expected"),
    [
        (ANGER, ["Anger", "sad", "neutral"], None, [1, 0, 0]),
        (ANGER, ["1", "0"], None, [1, 0]),
        (ANGER, ["rage", "calm"], "rage", [1, 0]),
        (Target("y", TargetKind.CLASSES, ("a", "b", "c")), ["C", "a"], None, [2, 0]),
        (Target("y", TargetKind.NUMBER), ["7", "3"], None, [7, 3]),
    ],
)
def test_labels_mean_what_they_do_to_a_model(column_of, like, values, positive, expected):
    labels = read_labels(column_of("y", values), "y", positive, like)
    assert (labels.target.kind, labels.values.tolist()) == (like.kind, expected)


@pytest.mark.parametrize(
    ("values", "positive"),
    [(["fear", "neutral"], None), (["anger", "neutral"], "neutral"), (["anger", "sad"], "sad")],
)
def test_another_class_is_not_taken_for_a_models_positive_one(column_of, values, positive):
    with pytest.raises(VoxlensError, match="should be 'anger'"):
        read_labels(column_of("y", values), "y", positive, ANGER)


def test_rows_are_not_taken_for_people_where_an_id_repeats(table_of):
    table = table_of("Participant_ID,y\na,0\na,0\nb,1")
    with pytest.raises(VoxlensError, match="--speaker-column Participant_ID"):
        read_cohort(table, Columns(), "y", None)


@pytest.mark.parametrize(
    ("column", "spec", "groups"),
    [("site", "site", 20), ("ward", "ward=categories", 20), ("ward", "ward", 3)],
)
def test_numbers_that_name_places_are_categories(table_of, column, spec, groups):
    rows = [f"p{row},{row % 2},{101 + row // 5}" for row in range(100)]
    cohort = read_cohort(table_of("\n".join([f"speaker,y,{column}", *rows])), Columns(), "y", None)
    assert len(read_confounds(cohort, parse_specs(spec))[0][0].groups) == groups
