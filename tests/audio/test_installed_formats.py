from pathlib import Path

from engine.audio.formats.demuxing import _OPTIONS


def test_the_installers_ffmpeg_is_built_for_every_format_that_may_be_opened(monkeypatch):
    monkeypatch.syspath_prepend(Path(__file__).parents[2] / "packaging")
    from installers.ffmpeg import DEMUXERS

    # Only this one has another name in FFmpeg's configure script.
    built = {"mpeg" if name == "mpegps" else name for name in DEMUXERS}
    assert set(_OPTIONS["format_whitelist"].split(",")) <= built
