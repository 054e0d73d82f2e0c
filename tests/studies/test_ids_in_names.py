import pytest

import voxlens


@pytest.fixture
def named(sound, tmp_path):
    def preview(rows, names, pattern=None):
        for name in names:
            sound(f"{name}.wav")
        (tmp_path / "people.csv").write_text("\n".join(rows))
        sources = [tmp_path / "originals", tmp_path / "people.csv"]
        entries = voxlens.preview_study_import(tmp_path / "s", sources, pattern=pattern).entries
        return {each.name.removesuffix(".wav"): each for each in entries if each.name}

    return preview


@pytest.mark.parametrize(
    ("ids", "speakers"),
    [
        (
            "P003 p1 P12",
            {"P03": "P003", "a/talk P 01": "p1", "2026-03-12 P012 b": "P12", "P1x": ""},
        ),
        ("1 2 12", {"wave 2/P01": "1", "12.01.2026 no 2": "2", "12/x": "12", "wave 1/x": ""}),
        ("1 2 3", {"S01": "1", "talk 2": "2", "P99 take 3": ""}),
        ("A1 A2 A1_b", {"x A1": "A1", "A1_b y": "A1_b", "A2/z": "A2", "A1 and A2": ""}),
        ("7 007 8", {"7": "7", "007": "007", "08": "8", "07": "07"}),
        ("1 2 3", {"1/take1": "1", "1/take2": "1", "1/take3": "1", "2/take1": "2"}),
        ("1 2 3", {"1/take_2": "1", "1/take_3": "1", "2/take_1": "2"}),
        ("1 2 3", {"1_01": "1", "2_01": "2", "3_01": "3", "3_02": "3"}),
        ("1 2 3", {"1_01": "1", "1_02": "", "1_03": "", "2_01": ""}),
        ("1 2 3", {"1/01": "1", "1/02": "", "1/03": "", "2/01": ""}),
        ("1 2 3", {"P1": "", "C1": "", "talk 2": "2", "anna (3)": "", "Clinic 3/anna": ""}),
        ("P1 P2", {"P1_a": "P1", "P2_a": "P2", "P10_a": "P10", "P21": "", "P1_P2": ""}),
        ("P1 P2", {"x P1": "P1", "P2 y": "P2", "P1/P2 talk": "", "P1/P3 talk": ""}),
        ("1.0 2.0 10.0", {"1": "1", "talk 2": "2", "P10": "10"}),
        ("1.0 1.1 2.0", {"1.0": "1.0", "1.1": "1.1"}),
        ("01 02", {"0101": "01", "0102": "01", "0201": "02"}),
    ],
)
def test_a_sheets_ids_are_found_however_files_spell_them_but_never_guessed(ids, speakers, named):
    files = named(["id,age", *(f"{i},30" for i in ids.split())], speakers)
    assert {name: each.speaker for name, each in files.items()} == speakers
    assert all(bool(each.problem) != bool(each.speaker) for each in files.values())


def test_a_given_pattern_settles_a_name_that_fits_two_people(named):
    rows, names = ["id,age", "1,30", "2,30", "3,30"], ["1/01", "1/02", "1/03", "2/01"]
    assert "may stand for 2 or 1" in named(rows, names)["1/02"].problem
    assert [each.speaker for each in named(rows, names, "*/{speaker}").values()] == [*"1231"]


def test_the_number_in_an_id_is_no_visit(named):
    visits = {"P2 talk": "", "x P1 visit 2": "2", "wave 1/P2": "1"}
    files = named(["id,visit", "P1,1", "P1,2", "P2,1", "P2,2"], visits, "*{speaker}*")
    assert {name: each.visit for name, each in files.items()} == visits
