import numpy as np
import pytest
import soundfile

import voxlens
from engine.errors import VoxlensError
from engine.study.file_search import find_files
from engine.study.recordings import Columns, gather_recordings
from tests.tables.forms import plain, saved

FILES = [
    "top.wav", "audio/Jose\u0301.WAV", "audio/p1.take2.flac", "audio/both.wav", "audio/both.mp3",
    "audio/P01/reading.wav", "audio/P02/reading.wav", "audio/P01/only.wav", "audio/._only.wav",
    "../beside/far.wav",
]  # fmt: skip


@pytest.fixture
def lab(tmp_path):
    for name in FILES:
        (tmp_path / "lab" / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "lab" / name).touch()
    return tmp_path / "lab"


@pytest.mark.parametrize(
    ("name", "file"),
    [
        ("AUDIO\\josé.wav", "audio/Jose\u0301.WAV"),
        ("José", "audio/Jose\u0301.WAV"),
        ("p1.take2", "audio/p1.take2.flac"),
        ("both.mp3", "audio/both.mp3"),
        ("p02/Reading", "audio/P02/reading.wav"),
        ("..\\Beside\\FAR", "../beside/far.wav"),
        ('"D:\\study\\P02\\reading.wav"', "audio/P02/reading.wav"),
        ("\\\\server\\share\\audio\\P01\\only.wav", "audio/P01/only.wav"),
        ("C:\\recordings\\only.wav", "audio/P01/only.wav"),
        ("/Users/anna/study/top.wav", "top.wav"),
    ],
)
def test_a_file_is_found(lab, name, file):
    path, obstacle = find_files(lab, [name])[name]
    assert (path.samefile(lab / file), obstacle) == (True, "")


@pytest.mark.parametrize(
    "names",
    [
        ["audio/P02/only.wav"],
        ["P03/only.wav"],
        ["C:\\study\\audio\\P02\\only.wav"],
        ["C:\\study\\P03\\only.wav", "C:\\study\\P01\\only.wav"],
        ["C:\\study\\P03\\only.wav", "C:\\study\\P04\\only.wav"],
        ["/mnt/unplugged/raw/only.wav"],
        ["top.mp3"],
        ["x" * 5000],
    ],
)
def test_another_file_never_stands_in_for_a_missing_one(lab, names):
    assert str(find_files(lab, names)[names[0]].path) == str(lab / names[0].replace("\\", "/"))


def test_a_name_that_fits_several_files_is_given_no_score(lab):
    soundfile.write(lab / "top.wav", np.zeros(8000), 8000)
    table = plain([["file"], ["reading"], ["audio/both"], ["top"]], lab)
    reasons = voxlens.predict(table)["reason"]
    assert "2 files have this name" in reasons[0]
    assert "audio/P01/reading.wav, audio/P02/reading.wav" in reasons[0]
    assert "audio/both.mp3, audio/both.wav" in reasons[1]


@pytest.mark.parametrize(
    ("texts", "channels"),
    [(["1", "Right"], [1, 2]), (["2.0", "both"], [2, None]), (["phone", "phone"], [None, None])],
)
def test_a_column_of_channels(lab, texts, channels):
    table = plain([["file", "Channel"], *(["top.wav", text] for text in texts)], lab)
    assert [each.channel for each in gather_recordings(table, Columns())] == channels


@pytest.mark.parametrize("texts", ["0\ntop.wav,1", "A\ntop.wav,B"])
def test_channels_that_cannot_be_told_are_refused(lab, texts):
    with pytest.raises(VoxlensError, match=r"row 2.*is not a channel"):
        gather_recordings(saved(lab, f"file,channel\ntop.wav,{texts}"), Columns())
