"""Audacity labels, RTTM, CSV and CHAT."""

import pytest

from engine.errors import VoxlensError
from engine.exchange.files import read_annotations, write_annotations
from tests.exchange import samples
from tests.exchange.samples import intervals, labelled, points, rows


def test_audacity_frequency_rows_are_not_labels(read):
    found = read(".txt", samples.AUDACITY)
    assert found.tiers == (
        intervals("labels", (0.5, 1.25, " a b ")),
        points("labels (points)", (2, "click")),
    )
    assert "frequency range of 1 label" in found.notes[-1]


@pytest.mark.parametrize(
    ("line", "row"),
    [
        ("0,5\t1,250\tx\r\n", (0.5, 1.25, "x")),
        ("0.5 1.25 two words", (0.5, 1.25, "two words")),
        ("0.5\t1.25\t\n\n", (0.5, 1.25, "")),
        ('"0.5"\t"1"\t"a ""b"""', (0.5, 1, 'a "b"')),
        ("0.5\tx", (0.5, 0.5, "x")),
        ("-1\t1\t007\t\t", (-1, 1, "007")),
    ],
)
def test_audacity_lines_as_others_write_them(read, line, row):
    assert rows(read(".txt", line).tiers[0]) == [row]


def test_audacity_names_merged_tiers_and_changed_labels(tmp_path):
    tiers = [intervals("a", (1, 2, "x\ty\nz")), points("b", (0.0000004, "p"))]
    notes = "\n".join(write_annotations(tiers, tmp_path / "a.txt"))
    assert (tmp_path / "a.txt").read_text() == "0.000000\t0.000000\tp\n1.000000\t2.000000\tx y z\n"
    for loss in ("'a', 'b'", "tabs or line breaks", "rounded"):
        assert loss in notes


def test_rttm_gives_turns_and_names_the_rest(read):
    found = read(".rttm", samples.RTTM)
    assert found.tiers == (intervals("turns", (0.1, 0.3, "A"), (0.25, 1.25, "NA")),)
    assert "1 SPKR-INFO line" in found.notes[0]
    assert "confidence" in found.notes[1]


def test_rttm_of_several_recordings(speech_data):
    found = read_annotations(speech_data / "conversation" / "dev.rttm")
    assert [(tier.name, rows(tier)[0]) for tier in found.tiers] == [
        ("dev00", (1.44, 13.312, "MEE009")),
        ("dev01", (4.304, 6.752, "MEE012")),
    ]


def test_rttm_holds_only_the_turns_and_is_named_for_the_recording(tmp_path):
    tiers = [intervals("speech", (0, 9, "speech")), intervals("turns", (1, 2.5, "Speaker 1"))]
    left_out, spaces = write_annotations(tiers, tmp_path / "a.rttm", media=tmp_path / "p 1.wav")
    line = "SPEAKER p_1 1 1.000 1.500 <NA> <NA> Speaker_1 <NA> <NA>\n"
    assert (tmp_path / "a.rttm").read_text() == line
    assert "'speech'" in left_out
    assert "spaces" in spaces


def test_csv_is_plain_and_safe_in_a_spreadsheet(tmp_path):
    tiers = [intervals("@a", (-0.5, 0.000000001, "=1+1")), points("b", (2, "-5"))]
    assert write_annotations(tiers, tmp_path / "a.csv") == ()
    assert (tmp_path / "a.csv").read_text() == (
        "tier,start,end,label\n'@a,-0.5,0.000000001,'=1+1\nb,2,2,-5\n"
    )


def test_csv_keeps_rows_that_look_like_a_summary(through):
    tier = labelled("total", ["label", ""])
    assert through(".csv", tier) == ((tier,), "")


def test_a_spreadsheets_total_is_not_a_segment(read):
    found = read(".csv", samples.CSV + "Total,2.5,3.25,\n")
    assert [tier.name for tier in found.tiers] == ["words", "tones"]
    assert found.notes == ("Line 4 is a total, and is left out.",)


def test_an_empty_file_is_remarked_on(read):
    assert read(".txt", "").notes == ("The file is empty.",)


def test_csv_as_a_spreadsheet_saves_it(read):
    found = read(".csv", "Visit 1\n\nLabel;Start;End;Rater\r\nNA;0,5;1,25;R1\r\n")
    assert found.tiers == (intervals("labels", (0.5, 1.25, "NA")),)
    assert "'Rater'" in found.notes[0]


def test_chat_gives_each_speakers_words_and_the_turns(read):
    found = read(".cha", samples.CHAT)
    assert {tier.name: rows(tier) for tier in found.tiers} == {
        "INV": [(0, 1.5, "what do you see ?"), (7, 7.25, "good .")],
        "PAR": [(1.4, 4.321, "&-uh <a boy> [//] a girl on a stool ."), (5, 7, "water runs .")],
        "turns": [(0, 1.5, "INV"), (1.4, 4.321, "PAR"), (5, 7, "PAR"), (7, 7.25, "INV")],
    }
    untimed, inner_marks, others = found.notes
    assert "line 10" in untimed
    assert "line 11" in inner_marks
    assert "@ID, %mor" in others


@pytest.mark.parametrize(
    ("suffix", "content", "message"),
    [
        (".txt", "0\t1\ta\nsome prose", "line 2: 'some' is not a time"),
        (".txt", "0\t0:01\ta", "line 1: '0:01' is not a time"),
        (".txt", "\t1\ta", "line 1: '' is not a time"),
        (".txt", "0\t1e99\ta", "line 1: A time lies over 1,000 hours"),
        (".rttm", "SPEAKER a 1 0 1 <NA> <NA> two words <NA> <NA>", "line 1: This is not a line"),
        (".rttm", "\nSPEAKER a 1 2 -1 <NA> <NA> A", "line 2: The segment ends at 1 s"),
        (".csv", "tier,start,end,label\na,1,,x", "row 2, column 'end': The time is missing"),
        (".csv", "tier,start,label\na,1,x", "no column called 'end'"),
        (".cha", "@Begin\n*PAR:\thi . \x151_\x15", "line 2: A time mark is damaged"),
        (".cha", "@Begin\nhello", "line 2: 'hello' is not a line of CHAT"),
    ],
)
def test_damage_is_placed(read, suffix, content, message):
    with pytest.raises(VoxlensError, match=message):
        read(suffix, content)
