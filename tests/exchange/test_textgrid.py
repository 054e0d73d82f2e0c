import shutil
import subprocess

import pytest

from engine.annotations.tiers import SECOND
from engine.errors import VoxlensError
from engine.exchange.files import AnnotationFile, read_annotations, write_annotations
from tests.exchange import samples
from tests.exchange.samples import intervals, labelled, points, rows

FORMS = [samples.LONG_TEXTGRID, samples.SHORT_TEXTGRID, samples.CHRONOLOGICAL_TEXTGRID]
ENCODINGS = [("", "utf-8"), ("", "cp1252")] + [
    ("\ufeff", name) for name in ("utf-8", "utf-16-le", "utf-16-be")
]
PRAAT_SCRIPT = """
Read from file: "ours.TextGrid"
Save as text file: "long.TextGrid"
Save as short text file: "short.TextGrid"
Save as chronological text file: "chronological.TextGrid"
Save as binary file: "binary.TextGrid"
tiers = Get number of tiers
count = Get number of intervals: 1
writeInfo: tiers
for interval to count
    label$ = Get label of interval: 1, interval
    appendInfo: "|", label$
endfor
"""


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(("mark", "encoding"), ENCODINGS)
def test_every_form_reads_alike(read, mark, encoding, line_end):
    tiers = intervals("words", (0.5, 3, ' "é"\nitem [2]: ! 7')), points("tones", (1.5, "H*"))
    for form in FORMS:
        content = (mark + form.replace("\n", line_end)).encode(encoding)
        assert read(".TextGrid", content) == AnnotationFile(tiers, 3 * SECOND, ())


@pytest.mark.skipif(not shutil.which("praat"), reason="Praat is not installed")
def test_praat_reads_what_we_write_and_we_read_what_it_saves(tmp_path):
    tiers = (
        labelled('"awkward"', samples.AWKWARD_LABELS),
        intervals("turns", (-1.5, 2, "A"), (1, 3.000000001, "B"), (1, 3.000000001, "C")),
        points("turns", (0, "a"), (0, "b"), (2.123456789, "")),
        intervals(""),
        points("none"),
    )
    write_annotations(tiers, tmp_path / "ours.TextGrid", duration=60 * SECOND)
    (tmp_path / "open.praat").write_text(PRAAT_SCRIPT)
    command = ["praat", "--no-pref-files", "--no-plugins", "--utf8", "--run", "open.praat"]
    said = subprocess.run(command, cwd=tmp_path, capture_output=True, check=True).stdout.decode()
    assert said.removesuffix("\n").split("|") == ["8", "", *samples.AWKWARD_LABELS, ""]
    for form in ("long", "short", "chronological"):
        saved = read_annotations(tmp_path / f"{form}.TextGrid")
        assert (saved.tiers, saved.duration) == (tiers, 60 * SECOND)
    with pytest.raises(VoxlensError, match="as a text file"):
        read_annotations(tmp_path / "binary.TextGrid")


def test_a_late_start_moves_no_time_and_lost_divisions_are_named(read):
    found = read(
        ".TextGrid",
        '"ooTextFile" "TextGrid" 5 9 <exists> 1 "IntervalTier" "a" 5 9 3 5 6 "" 6 7 "" 7 9 "x"',
    )
    assert rows(found.tiers[0]) == [(7, 9, "x")]
    assert "5 s" in found.notes[0]
    assert "'a' loses 1 division" in found.notes[1]


def test_unlabelled_intervals_are_named(through):
    (tier,), notes = through(".TextGrid", intervals("a", (0, 1, "x"), (2, 3, "")))
    assert rows(tier) == [(0, 1, "x")]
    assert "unlabelled" in notes
    assert "1 segment in 'a' (at 2 s)" in notes


def test_a_point_among_intervals_gets_a_tier(through):
    tiers, notes = through(".TextGrid", intervals("a", (0, 1, "x"), (2, 2, "y")))
    assert tiers == (intervals("a", (0, 1, "x")), points("a (points)", (2, "y")))
    assert "'a (points)'" in notes


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"TextGrid"', '"Pitch 1"', "line 2: This is not a TextGrid"),
        ("xmax = 5e-1", "xmax = 5e", "line 17: '5e' is not a time"),
        ("xmin = 0.5", "xmin = 4", "line 22: The segment ends at 3 s, before"),
        ("size = 2\nitem", "size = 1\nitem", "More follows"),
        ("points: size = 1", "points: size = 2", "line 32: The file ends"),
        ("points: size = 1", "points: size = 99999999999", "line 29: There are over 500,000"),
    ],
)
def test_damage_is_placed(read, old, new, message):
    with pytest.raises(VoxlensError, match=message):
        read(".TextGrid", samples.LONG_TEXTGRID.replace(old, new))
