import subprocess
import sys

import pytest

from engine import limits
from engine.errors import VoxlensError
from engine.exchange.files import READ_SUFFIXES, WRITE_FORMATS, read_annotations, write_annotations
from engine.workflows.annotation.convert import convert
from tests.exchange.samples import BY_SUFFIX, LONG_TEXTGRID, intervals, labelled, rows


def python(code, *arguments):
    command = [sys.executable, "-c", code, *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, check=False)


def test_the_command_prints_notes_and_spares_its_input(tmp_path):
    source = tmp_path / "a.TEXTGRID"
    source.write_bytes(LONG_TEXTGRID.encode())
    voxlens = "from engine.cli.main import main; main()"
    done = python(voxlens, "convert", source, tmp_path / "a.EAF")
    assert (done.returncode, done.stdout) == (0, "")
    assert "Note: The ELAN format has no points" in done.stderr
    assert rows(read_annotations(tmp_path / "a.EAF").tiers[1]) == [(1.5, 1.501, "H*")]
    refused = python(voxlens, "convert", source, source)
    assert refused.returncode == 2
    assert "one of the inputs" in refused.stderr
    assert source.read_bytes() == LONG_TEXTGRID.encode()


def test_listing_the_formats_loads_no_library():
    loaded = python("import sys, engine.exchange.files; print(*sys.modules)").stdout.split()
    assert "engine.exchange.files" in loaded
    assert not {"bs4", "numpy", "pandas"} & set(loaded)


def test_real_files_go_through_every_format(speech_data, tmp_path):
    files = [*speech_data.glob("annotations/*/*"), *speech_data.glob("conversation/*")]
    files = [each for each in files if each.suffix.lower() in READ_SUFFIXES]
    assert len(files) >= 8

    def labels(tiers):
        """Spaces aside, which RTTM and Audacity replace."""
        texts = (each.label.replace("_", " ") for tier in tiers for each in tier.segments)
        return sorted(" ".join(text.split()) for text in texts if text)

    for file in files:
        original = read_annotations(file).tiers
        for suffix in WRITE_FORMATS:
            write_annotations(original, tmp_path / f"out{suffix}")
            found = read_annotations(tmp_path / f"out{suffix}").tiers
            assert labels(found) == labels(original), (file, suffix)


def test_real_textgrids_read_as_they_are_written(speech_data):
    def tiers(name):
        return read_annotations(speech_data / "annotations" / "praatio" / f"{name}.TextGrid").tiers

    assert rows(tiers("mary")[0])[1] == (0.385267574, 0.490683323, "ə")
    assert rows(tiers("mary_longfile")[0])[1] == rows(tiers("mary")[0])[1]
    assert rows(tiers("bobby_words")[0])[0] == (0.064691232, 0.411564626, "BOBBY")
    assert len(tiers("bobby_phones_elan")[0].segments) == 13
    words = tiers("bobby_words_with_newlines_longfile")[0]
    assert words.name == '"word"'
    assert "\n" in words.segments[0].label


def test_turns_come_back_from_a_tour_of_the_formats(speech_data, tmp_path):
    path = original = speech_data / "conversation" / "sample.rttm"
    for suffix in (".TextGrid", ".eaf", ".csv", ".txt", ".rttm"):
        convert(path, tmp_path / f"sample{suffix}")
        path = tmp_path / f"sample{suffix}"
    assert path.read_text() == original.read_text()


@pytest.mark.parametrize(
    ("source", "out", "message"),
    [
        ("a.wav", "b.csv", "not a kind of annotation file"),
        ("absent.eaf", "b.csv", "no such file"),
        ("a.eaf", "b.cha", r"writes no such format.*\.eaf \(ELAN\)"),
    ],
)
def test_wrong_names_are_refused(tmp_path, source, out, message):
    with pytest.raises(VoxlensError, match=message):
        convert(tmp_path / source, tmp_path / out)
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("tiers", "message"),
    [
        ([intervals("a", (2, 1, "x"))], "cannot end at 1 s"),
        ([intervals("a", (0, 4e6, "x"))], "over 1,000 hours"),
        ([labelled("a", ["x" * 100_001])], "over 100,000 characters"),
        ([intervals("a")] * 1001, "over 1,000 tiers"),
        ([intervals("a", *[(0, 1, "x")] * 1001)], "overlapping segments need over 1,000 tiers"),
    ],
)
def test_a_refused_export_leaves_the_old_file(tmp_path, tiers, message):
    path = tmp_path / "a.TextGrid"
    path.write_text("old")
    with pytest.raises(VoxlensError, match=message):
        write_annotations(tiers, path)
    assert [each.read_text() for each in tmp_path.iterdir()] == ["old"]


def test_a_huge_file_is_refused_by_its_size(tmp_path):
    with (tmp_path / "a.eaf").open("wb") as file:
        file.truncate(limits.LARGEST_ANNOTATION_FILE + 1)
    with pytest.raises(VoxlensError, match="over 200 MB"):
        read_annotations(tmp_path / "a.eaf")


@pytest.mark.parametrize("suffix", BY_SUFFIX)
def test_every_reader_stops_at_the_limit_on_segments(read, monkeypatch, suffix):
    monkeypatch.setattr(limits, "MOST_SEGMENTS", 1)
    with pytest.raises(VoxlensError, match=r"line \d+: There are over 500,000 segments"):
        read(suffix, BY_SUFFIX[suffix])
