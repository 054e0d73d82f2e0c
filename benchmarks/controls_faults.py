"""Faults to plant in real speech, for the controls' benchmarks and tests."""

import zlib
from pathlib import Path

import numpy as np
import pandas as pd
import soundfile
from scipy.signal import butter, sosfilt

from benchmarks.corpora import labelled_clips
from engine.audio.decoding import read_audio
from engine.audio.resampling import resample
from engine.audio.samples import SPEECH_RATE
from engine.classifiers.recipe import load_recipe
from engine.progress import ignore_progress
from engine.study.recordings import Recording
from engine.workflows.listening.analysis import Analysis, analyse


def _hiss(level_db):
    return lambda x, random: x + random.normal(0, 10 ** (level_db / 20), len(x))


def _hum(x, random):
    phase = 2 * np.pi * 50 * (np.arange(len(x)) / SPEECH_RATE + random.random())
    return x + 0.01 * np.sin(phase) + 0.004 * np.sin(3 * phase)


def _filtered(edges, kind):
    return lambda x, _: sosfilt(butter(6, edges, kind, fs=SPEECH_RATE, output="sos"), x)


def _padded(gain):
    return lambda x, random: gain * np.pad(x, random.integers(0, SPEECH_RATE // 2, 2))


def _unchanged(x, _):
    return x


_TELEPHONE = _filtered([300, 3400], "bandpass")
# Each is a change to the samples, then the rate, suffix and options of the file.
ROOMS = {
    "clean": (_unchanged, SPEECH_RATE, "wav", {}),
    "noise": (_hiss(-45), SPEECH_RATE, "wav", {}),
    "faint noise": (_hiss(-65), SPEECH_RATE, "wav", {}),
    "varying noise": (lambda x, r: _hiss(r.uniform(-70, -40))(x, r), SPEECH_RATE, "wav", {}),
    "hum": (_hum, SPEECH_RATE, "wav", {}),
    "low-pass": (_filtered(4000, "lowpass"), SPEECH_RATE, "wav", {}),
    "telephone": (_TELEPHONE, SPEECH_RATE, "wav", {}),
    "44.1 kHz": (_unchanged, 44_100, "wav", {}),
}
COPIES = {
    "quieter and padded": (_padded(0.3), 44_100, "flac", {}),
    "MP3": (_padded(0.7), 22_050, "mp3", {}),
    "smallest MP3": (_padded(0.7), SPEECH_RATE, "mp3", {"compression_level": 0.99}),
    "Opus": (_padded(0.7), 48_000, "ogg", {"subtype": "OPUS", "compression_level": 0.96}),
    "smallest Opus": (_padded(0.7), 48_000, "ogg", {"subtype": "OPUS", "compression_level": 1.0}),
    "mu-law telephone": (_TELEPHONE, 8_000, "wav", {"subtype": "ULAW"}),
}


def planted(file: str | Path, fault: str, folder: Path) -> str:
    """Write `file` with one of ROOMS or COPIES into `folder`, and give its path."""
    change, rate, suffix, options = (ROOMS | COPIES)[fault]
    path = folder / f"{Path(file).stem} {fault}.{suffix}"
    random = np.random.default_rng(zlib.crc32(path.name.encode()))
    samples = change(read_audio(file, rate=SPEECH_RATE).samples, random)
    soundfile.write(path, resample(samples, SPEECH_RATE, rate).clip(-1, 1), rate, **options)
    return str(path)


def analysed(files) -> list[Analysis]:
    recordings = [Recording(Path(file), file) for file in files]
    return analyse(recordings, load_recipe("default"), ignore_progress, with_traits=True)


def audible_clips(corpus: Path) -> pd.DataFrame:
    """The clips with a `stress` label and enough speech, each with its `analysis`."""
    clips = labelled_clips(corpus)
    clips["analysis"] = analysed(clips["file"])
    return clips[[not each.obstacle for each in clips["analysis"]]].reset_index(drop=True)


def halves(clips: pd.DataFrame) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The actors on whom the thresholds were set, and the others."""
    tuning = clips["speaker"].isin(sorted(set(clips["speaker"]))[::2])
    return clips[tuning], clips[~tuning]
