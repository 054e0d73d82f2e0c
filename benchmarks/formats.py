"""What each format does to the starter's score, and how far it moves the sound in time.

python -m benchmarks.formats DATA [FORMAT...]

The clips are EmoDB's, which are lossless. Each is scored against its speaker's calm voice, saved
as plain WAV, and then saved in the clip's own format too. AMR needs libopencore-amrnb.
"""

import ctypes
import os
import tempfile
from collections.abc import Callable
from ctypes.util import find_library
from pathlib import Path
from typing import Annotated

import numpy as np
import pandas as pd
import typer

import voxlens
from benchmarks.media_files import LOSSLESS, LOSSY, Writer, sndfile
from engine.audio.decoding import read_audio
from engine.audio.resampling import resample
from engine.audio.samples import SPEECH_RATE, Samples

SPEAKERS = ("03", "08", "11")
CLIPS_EACH, CALM_CLIPS = 12, 4
AMR = find_library("opencore-amrnb")


def as_amr(path: Path, samples: Samples) -> None:
    """At its best rate. PyAV can only decode it."""
    library, packet, best = ctypes.CDLL(AMR), ctypes.create_string_buffer(64), 7
    library.Encoder_Interface_init.restype = ctypes.c_void_p
    encoder, packets = ctypes.c_void_p(library.Encoder_Interface_init(0)), [b"#!AMR\n"]
    whole = (resample(samples, SPEECH_RATE, 8000) * 32767).astype(np.int16)
    for frame in np.pad(whole, (0, -len(whole) % 160)).reshape(-1, 160):
        size = library.Encoder_Interface_Encode(encoder, best, frame.tobytes(), packet, 0)
        packets.append(packet.raw[:size])
    library.Encoder_Interface_exit(encoder)
    path.write_bytes(b"".join(packets))


def changed(change: Callable[[Samples], np.ndarray], subtype: str = "PCM_16") -> Writer:
    return lambda path, samples: sndfile("WAV", subtype)(path, change(samples))


def beside_hiss(samples: Samples) -> np.ndarray:
    return np.c_[np.random.default_rng(0).normal(0, samples.std(), (len(samples), 7)), samples]


FAULTS = {
    "Stereo, one side inverted": changed(lambda samples: np.c_[samples, -samples]),
    "One of eight channels, hiss on the rest": changed(beside_hiss),
    "DC offset of 0.3": changed(lambda samples: samples + 0.3),
    "60 dB quieter, 24 bits": changed(lambda samples: samples / 1000, "PCM_24"),
    "30 dB quieter, 16 bits": changed(lambda samples: samples / 31.6),
    "40 dB quieter, 16 bits": changed(lambda samples: samples / 100),
}


def speech(data: Path) -> tuple[list[tuple[str, Samples]], dict[str, Samples]]:
    """Clips of any emotion with their speakers, and each speaker's calm voice."""
    scored, calm, random = [], {}, np.random.default_rng(0)
    for speaker in SPEAKERS:
        files = sorted((data / "emodb" / "audio").glob(f"{speaker}*"))
        neutral = [file for file in files if file.name[5] == "N"][:CALM_CLIPS]
        calm[speaker] = np.concatenate([np.pad(read_audio(f).samples / 2, 2000) for f in neutral])
        others = random.permutation([file for file in files if file not in neutral])
        scored += [(speaker, read_audio(f).samples / 2) for f in others[:CLIPS_EACH]]
    return scored, calm


def scores(folder: Path, speakers: list[str], baselines: Path) -> np.ndarray:
    rows = [(folder / str(number), speaker, 0) for number, speaker in enumerate(speakers)]
    rows += [(baselines / f"calm {speaker}", speaker, 1) for speaker in SPEAKERS]
    pd.DataFrame(rows, columns=["file", "speaker", "baseline"]).to_csv(
        folder / "t.csv", index=False
    )
    return voxlens.predict(folder / "t.csv")["score"].to_numpy()


def shift_ms(path: Path, original: Samples) -> float:
    size, heard = 1 << 19, read_audio(path, rate=SPEECH_RATE).samples
    alike = np.fft.irfft(np.fft.rfft(heard, size) * np.fft.rfft(original, size).conj())
    return ((int(alike.argmax()) + size // 2) % size - size // 2) * 1000 / SPEECH_RATE


def differences(found: np.ndarray, plain: np.ndarray) -> str:
    gaps = np.abs(found - plain)[np.isfinite(plain)]
    scored, refused = gaps[np.isfinite(gaps)], np.isnan(gaps).sum()
    figures = f"{np.median(scored):.3f}, {scored.max():.3f}" if len(scored) else "none"
    return figures + f" ({refused} not scored)" * bool(refused)


def measure(data: Path, wanted: list[str], scratch: Path) -> None:
    scored, calm = speech(data)
    speakers = [speaker for speaker, _ in scored]

    def saved(name: str, write: Writer) -> Path:
        (folder := scratch / name).mkdir()
        for number, (_, samples) in enumerate(scored):
            write(folder / str(number), samples)
        for speaker, samples in calm.items():
            write(folder / f"calm {speaker}", samples)
        return folder

    wav = saved("plain", sndfile("WAV", "PCM_16"))
    plain = scores(wav, speakers, wav)
    print(f"{np.isfinite(plain).sum()} clips. Differences are the median, then the largest.\n")
    print(
        "| Format | Baseline in WAV | Baseline in the same format | Shift, ms |\n|---|---|---|---|"
    )
    writers = LOSSLESS | FAULTS | LOSSY | ({"AMR, 8 kHz": as_amr} if AMR else {})
    for name in wanted or writers:
        folder = saved(name, writers[name])
        cells = [differences(scores(folder, speakers, each), plain) for each in (wav, folder)]
        shifts = [shift_ms(folder / f"calm {speaker}", each) for speaker, each in calm.items()]
        print(f"| {name} | {' | '.join(cells)} | {max(shifts, key=abs):.1f} |", flush=True)


def main(data: Path, formats: Annotated[list[str] | None, typer.Argument()] = None) -> None:
    with tempfile.TemporaryDirectory() as name:
        os.environ["VOXLENS_CACHE"] = f"{name}/cache"
        measure(data, formats or [], Path(name))


if __name__ == "__main__":
    typer.run(main)
