import http.server
import os
import struct
import subprocess
import sys
import threading
from contextlib import closing

import av
import numpy as np
import pytest
import soundfile

from benchmarks.media_files import LOSSLESS, LOSSY, ffmpeg, sndfile
from engine.audio.decoding import UnreadableAudioError, audio_notice, probe_audio, read_audio
from engine.audio.ranges import AudioRanges

RATE, SECONDS, CLICKS = 16_000, 6, (0.4, 3.2, 5.5)
WRITERS = (
    LOSSLESS
    | LOSSY
    | {
        "MP4, index first": ffmpeg("mp4", "aac", options={"moov_size": "9000"}),
        "MP4 video whose sound starts late": ffmpeg("mp4", "aac", picture="mpeg4", sound_from=0.25),
        "MKV video whose sound starts late": ffmpeg(
            "matroska", "libopus", picture="libx264", sound_from=0.25
        ),
        "FLAC of unstated length": ffmpeg("flac", "flac", RATE, piped=True),
        "Sun": sndfile("AU", "PCM_16"),
        "Sphere": sndfile("NIST", "PCM_16"),
    }
)
# These files do not say what their encoder's delay was, so every player has them out by as much.
UNSTATED_DELAY_S = {
    "MP3, no gapless header": 1105 / 44_100,
    "AAC, bare": 1024 / 44_100,
    "MTS video, AC-3": 256 / 48_000,
    "WMA": -2048 / 44_100,
}
INDEX_LAST = [name for name in WRITERS if name.startswith(("M4A", "MOV", "3GP", "MP4 video"))]


@pytest.fixture(scope="module")
def clicks():
    samples = 0.02 * np.sin(np.arange(SECONDS * RATE) ** 1.3 / 200)
    samples += np.random.default_rng(0).normal(0, 0.002, len(samples))
    for time in CLICKS:
        samples[round(time * RATE) - 4 :][:9] += 0.8 * np.hanning(9)
    return samples.astype(np.float32)


@pytest.fixture(scope="module")
def files(tmp_path_factory, clicks):
    """With no suffix, so that only the content can tell the format."""
    folder = tmp_path_factory.mktemp("formats")
    for number, write in enumerate(WRITERS.values()):
        write(folder / str(number), clicks)
    return {name: folder / str(number) for number, name in enumerate(WRITERS)}


def click_near(path, time):
    return time - 0.2 + read_audio(path, time - 0.2, time + 0.2, RATE).samples.argmax() / RATE


@pytest.mark.parametrize("name", WRITERS)
def test_a_click_stays_at_its_time_in_a_whole_read_a_stretch_and_the_editor(files, name):
    path, whole = files[name], read_audio(files[name], rate=RATE)
    assert whole.notice == ""
    assert probe_audio(path)[0] == pytest.approx(len(whole.samples) / RATE, abs=1e-4)
    assert probe_audio(path)[0] == pytest.approx(SECONDS, abs=0.07)
    with closing(AudioRanges(path, to_show=True)) as shown:
        for time in reversed(CLICKS):
            true = pytest.approx(time + UNSTATED_DELAY_S.get(name, 0), abs=0.0011)
            assert click_near(path, time) == true
            first = round((time - 0.2) * shown.rate)
            assert (first + shown[first : first + shown.rate // 2].argmax()) / shown.rate == true
            np.testing.assert_allclose(
                read_audio(path, time - 0.1234, time + 0.3, RATE).samples,
                whole.samples[round((time - 0.1234) * RATE) : round((time + 0.3) * RATE)],
                atol=1e-6 if name in LOSSLESS else 5e-3,
            )


@pytest.mark.parametrize(("kind", "codec"), [("webm", "libopus"), ("mp4", "aac")])
def test_a_gap_in_the_times_is_silence_and_is_told(tmp_path, clicks, kind, codec):
    ffmpeg(kind, codec, lost=(1, 2.5))(tmp_path / "a", clicks)
    audio = read_audio(tmp_path / "a", rate=RATE)
    assert "gaps or damage, first at 1.0 s" in audio.notice
    assert not audio.samples[18_000:39_000].any()
    assert [click_near(tmp_path / "a", time) for time in CLICKS] == pytest.approx(CLICKS, abs=0.002)


@pytest.mark.parametrize("name", WRITERS)
def test_a_cut_off_file_gives_what_it_holds_and_says_so(files, tmp_path, name):
    content, cut = files[name].read_bytes(), tmp_path / "cut"
    cut.write_bytes(content[: -min(len(content) // 4, 10_000 if "2 MB" in name else 10**9) - 1])
    if name in INDEX_LAST:
        with pytest.raises(UnreadableAudioError, match="cut off before its index"):
            read_audio(cut)
        return
    audio, seconds = read_audio(cut, rate=RATE), probe_audio(cut)[0]
    assert 2.5 < seconds < SECONDS - 0.3
    assert f"cut off. The {seconds:.1f} s that it holds" in audio.notice == audio_notice(cut)
    whole, kept = read_audio(files[name], rate=RATE).samples, len(audio.samples) - 2000
    # Opus has two decoders, whose resampling differs.
    np.testing.assert_allclose(
        audio.samples[:kept], whole[:kept], atol=0.1 if name == "Opus" else 2e-3
    )


@pytest.mark.parametrize("claimed", [0, 4000])
@pytest.mark.parametrize(
    ("kind", "subtype", "marker", "skip", "field"),
    [
        ("WAV", "PCM_16", b"data", 4, "<I"),
        ("WAVEX", "FLOAT", b"data", 4, "<I"),
        ("WAV", "IMA_ADPCM", b"data", 4, "<I"),
        ("RF64", "PCM_24", b"ds64", 16, "<Q"),
        ("W64", "PCM_16", b"data", 16, "<Q"),
        ("AIFF", "PCM_16", b"SSND", 4, ">I"),
        ("CAF", "PCM_16", b"data", 4, ">Q"),
        ("AU", "PCM_16", b".snd", 8, ">I"),
    ],
)
def test_a_crashed_recorder_loses_nothing(
    tmp_path, clicks, kind, subtype, marker, skip, field, claimed
):
    sndfile(kind, subtype)(path := tmp_path / "a", clicks)
    whole, content = soundfile.read(path, dtype="float32")[0], bytearray(path.read_bytes())
    struct.pack_into(field, content, content.index(marker) + skip, claimed)
    if kind in ("WAV", "WAVEX", "AIFF"):
        content[4:8] = bytes(4)
    path.write_bytes(content)
    np.testing.assert_array_equal(read_audio(path).samples, whole)
    np.testing.assert_array_equal(read_audio(path, 5, 6).samples, whole[5 * RATE : 6 * RATE])
    assert "wrong length" in audio_notice(path)
    assert path.read_bytes() == content


@pytest.mark.parametrize("ending", [b"LIST\x20\0\0\0" + bytes(32), b"TAG" + b"x" * 125, bytes(468)])
def test_tags_and_padding_after_the_sound_are_not_sound(tmp_path, clicks, ending):
    soundfile.write(path := tmp_path / "a.wav", clicks, RATE)
    path.write_bytes(path.read_bytes() + ending)
    assert (probe_audio(path)[0], audio_notice(path)) == (SECONDS, "")


@pytest.mark.skipif(sys.platform == "win32", reason="needs sparse files")
def test_a_wav_that_outgrew_its_header_is_read_to_its_end(tmp_path, clicks):
    soundfile.write(path := tmp_path / "a.wav", clicks, RATE)
    sound, hours = path.read_bytes()[44:], 40
    with path.open("r+b") as file:
        file.seek(44 + hours * 3600 * RATE * 2)
        file.write(sound)
    assert probe_audio(path)[0] == hours * 3600 + SECONDS
    assert click_near(path, hours * 3600 + 3.2) == pytest.approx(hours * 3600 + 3.2, abs=1e-4)


@pytest.mark.parametrize("name", ["MP3", "Ogg Vorbis", "Opus"])
def test_files_joined_end_to_end_are_read_to_the_end(files, tmp_path, clicks, name):
    WRITERS[name](tmp_path / "second", clicks)
    (tmp_path / "a").write_bytes(files[name].read_bytes() + (tmp_path / "second").read_bytes())
    assert probe_audio(tmp_path / "a")[0] == pytest.approx(2 * SECONDS, abs=0.15)
    assert click_near(tmp_path / "a", SECONDS + 3.2) == pytest.approx(SECONDS + 3.2, abs=0.1)


@pytest.mark.parametrize("name", ["FLAC, 44 kHz", "Ogg Vorbis", "Opus"])
def test_damage_in_the_middle_is_told_and_moves_nothing(files, tmp_path, name):
    content = bytearray(files[name].read_bytes())
    content[len(content) * 11 // 20 :] = bytes(300) + content[len(content) * 11 // 20 + 300 :]
    (tmp_path / "a").write_bytes(content)
    audio = read_audio(tmp_path / "a", rate=RATE)
    assert "damage" in audio.notice
    assert 5 + audio.samples[5 * RATE :].argmax() / RATE == pytest.approx(5.5, abs=0.002)


def test_a_tag_with_a_footer_does_not_move_an_mp3(files, tmp_path):
    sizes = b"\4\0\x10\0\0\0\x0d"
    tag = b"ID3" + sizes + b"TIT2\0\0\0\3\0\0\3hi" + b"3DI" + sizes
    (tmp_path / "tagged").write_bytes(tag + files["MP3"].read_bytes())
    tagged, plain = read_audio(tmp_path / "tagged"), read_audio(files["MP3"])
    np.testing.assert_allclose(tagged.samples, plain.samples, atol=1e-5)


def test_an_mp3_that_lost_frames_says_so(files, tmp_path):
    content = files["MP3"].read_bytes()
    (tmp_path / "a").write_bytes(content[:9000] + bytes(2000) + content[11_000:])
    assert "damage" in read_audio(tmp_path / "a").notice


def test_an_ogg_whose_first_sound_is_damaged_is_not_read_from_its_second_page(files, tmp_path):
    content = bytearray(files["Opus"].read_bytes())
    content[1500] ^= 1
    (tmp_path / "a").write_bytes(content)
    with pytest.raises(UnreadableAudioError, match="start is damaged"):
        read_audio(tmp_path / "a")


def test_a_phones_amr_keeps_its_pauses_bare_or_in_3gp(tmp_path):
    random, pause = np.random.default_rng(0), [b"\x7c"] * 50
    sound = [b"\x3c" + random.bytes(31) for _ in range(100)]
    (tmp_path / "a.amr").write_bytes(b"".join([b"#!AMR\n", *sound, *pause, *sound]))
    with av.open(tmp_path / "a.amr") as bare, av.open(tmp_path / "a.3gp", "w") as boxed:
        track = boxed.add_stream_from_template(bare.streams.audio[0], opaque=True)
        for packet in bare.demux():
            packet.stream = track
            boxed.mux([packet] if packet.size else [])
    for path in (tmp_path / "a.amr", tmp_path / "a.3gp"):
        assert (probe_audio(path), audio_notice(path)) == ((5, 8000, 1), "")
        heard = [read_audio(path, at, at + 1).samples.any() for at in range(5)]
        assert heard == [True, True, False, True, True]


def test_someone_who_seldom_speaks_is_heard_and_every_stretch_has_the_same_mix(tmp_path):
    random = np.random.default_rng(0)
    both = random.normal(0, 1e-3, (100 * 8000, 2))
    both[:, 0] += 0.2 * np.sin(np.arange(len(both))) * (np.arange(len(both)) // 4000 % 2)
    both[14_000:30_000, 1] += 0.2 * np.sin(np.arange(16_000) / 2)
    soundfile.write(tmp_path / "a.wav", both, 8000)
    stretch, whole = read_audio(tmp_path / "a.wav", 2, 2.5), read_audio(tmp_path / "a.wav")
    assert stretch.samples.std() > 0.04
    np.testing.assert_array_equal(stretch.samples, whole.samples[16_000:20_000])


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda path: soundfile.write(path, np.zeros((9, 65)), RATE), "65 channels.*limit is 64"),
        (lambda path: soundfile.write(path, np.zeros(9), 10**6), "limit of 768,000 Hz"),
        (lambda path: soundfile.write(path, [0, 1e30], RATE, "FLOAT"), "not numbers"),
        (lambda path: os.mkfifo(path), "not an ordinary file"),
        (
            lambda path: (
                soundfile.write(path, [0.0], 4000, "PCM_U8"),
                os.truncate(path, 25 * 10**8),
            ),
            "limit of 168 hours",
        ),
    ],
)
@pytest.mark.skipif(sys.platform == "win32", reason="needs sparse files and pipes")
def test_past_a_limit_a_file_is_refused(tmp_path, make, message):
    make(tmp_path / "a.wav")
    with pytest.raises(UnreadableAudioError, match=message):
        read_audio(tmp_path / "a.wav")


@pytest.mark.skipif(sys.platform != "linux", reason="needs a cap on memory")
def test_huge_claims_and_random_damage_give_sound_or_a_clear_error_in_little_memory(
    files, tmp_path
):
    flac = bytearray(files["FLAC, 44 kHz"].read_bytes())
    flac[22:26] = b"\xff" * 4
    (tmp_path / "flac").write_bytes(flac)
    mp3 = bytearray(files["MP3"].read_bytes())
    struct.pack_into(">I", mp3, mp3.index(b"Xing") + 8, 20_000_000)
    (tmp_path / "mp3").write_bytes(mp3)
    with (
        av.open(files["WebM from a browser"]) as old,
        av.open(tmp_path / "far", "w", "webm") as new,
    ):
        track = new.add_stream_from_template(old.streams.audio[0])
        for packet in [each for each in old.demux() if each.size]:
            packet.pts = packet.dts = packet.pts + 10**8 * (packet.pts > 3000)
            packet.stream = track
            new.mux(packet)
    random = np.random.default_rng(0)
    for number, path in enumerate(list(files.values()) * 5):
        content = bytearray(path.read_bytes()[: random.choice([60, 900, 20_000, 70_000])])
        for place in random.integers(0, min(len(content), random.choice([60, 700])), 3):
            content[place : place + 2] = random.choice([b"\xff\xff", b"\x7f\x01", random.bytes(2)])
        (tmp_path / f"{number:03}").write_bytes(content)
    script = """
import resource, sys, numpy as np
from pathlib import Path
from engine.audio.decoding import UnreadableAudioError, read_audio
resource.setrlimit(resource.RLIMIT_AS, (10**9, 10**9))
for path in sorted(Path(sys.argv[1]).iterdir()):
    try:
        samples = read_audio(path, rate=16000).samples
        assert np.isfinite(samples).all(), path
        print(round(len(samples) / 16000), "s")
    except UnreadableAudioError as error:
        print(error.cause)
"""
    quiet = os.environ | {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
    lines = subprocess.check_output([sys.executable, "-c", script, tmp_path], text=True, env=quiet)
    *damaged, far, flac, mp3 = lines.splitlines()
    assert ("holds only 6.0 s of sound" in far, flac, mp3) == (True, "6 s", "6 s")
    assert 20 < sum(line.endswith(" s") for line in damaged) < len(damaged) == 5 * len(files)


def test_a_playlist_reaches_neither_the_network_nor_another_file(tmp_path, files, monkeypatch):
    asked = []

    class Handler(http.server.BaseHTTPRequestHandler):
        def do_GET(self):
            asked.append(self.path)
            self.send_error(404)

    monkeypatch.chdir(tmp_path)
    (tmp_path / "private.mp3").write_bytes(files["MP3"].read_bytes())
    with http.server.HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        for target in (f"http://127.0.0.1:{server.server_port}/a.mp3", "private.mp3"):
            for suffix, text in {
                "m3u8": f"#EXTM3U\n#EXT-X-TARGETDURATION:6\n#EXTINF:6,\n{target}\n#EXT-X-ENDLIST\n",
                "ffconcat": f"ffconcat version 1.0\nfile '{target}'\n",
                "mpd": f'<MPD profiles="urn:mpeg:dash:profile"><BaseURL>{target}</BaseURL></MPD>',
            }.items():
                for name in (f"a.{suffix}", "a.m4a"):
                    (tmp_path / name).write_text(text)
                    with pytest.raises(UnreadableAudioError, match="not audio"):
                        read_audio(name)
        server.shutdown()
    assert asked == []
    with av.open("a.ffconcat") as unguarded:
        assert next(unguarded.decode(audio=0)).samples
