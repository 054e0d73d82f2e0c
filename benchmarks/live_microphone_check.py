"""How often the microphone check finds simulated gates, suppressors and automatic gain.

python -m benchmarks.live_microphone_check DATA [--develop]

The thresholds were chosen with --develop, which uses every other speaker. Without it, the rest.
"""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
import typer
from scipy.signal import istft, stft

from benchmarks.corpora import clips_of
from engine.audio.decoding import read_audio
from engine.audio.level import frame_levels
from engine.audio.microphone_check import check_microphone
from engine.audio.samples import SPEECH_RATE, Samples
from engine.segmentation.speech import find_speech

FRAME = SPEECH_RATE // 100


def with_gains(samples: Samples, gains_db: list[float]) -> Samples:
    middles = (np.arange(len(gains_db)) + 0.5) * FRAME
    return samples * 10 ** (np.interp(np.arange(len(samples)), middles, gains_db) / 20)


def frames_above_noise(samples: Samples) -> tuple[np.ndarray, np.ndarray]:
    levels = 20 * np.log10(frame_levels(samples, FRAME) + 1e-9)
    return levels, levels > np.quantile(levels, [0.2, 0.95]).mean()


def gate(samples: Samples, depth_db: float) -> Samples:
    """It opens at once, holds for 150 ms, and closes over 100 ms."""
    gain, held, gains = -depth_db, 0, []
    for is_loud in frames_above_noise(samples)[1]:
        held = 15 if is_loud else held - 1
        gain = 0 if held > 0 else max(-depth_db, gain - depth_db / 10)
        gains.append(gain)
    return with_gains(samples, gains)


def suppress(samples: Samples, depth_db: float, smoothing: float) -> Samples:
    """A Wiener filter. With `smoothing` it is decision-directed, and leaves no speckle."""
    spectra = stft(samples, nperseg=512)[2].T
    power = np.abs(spectra) ** 2
    noise = np.quantile(power, 0.2, axis=0) / -np.log(0.8) + 1e-20
    clean = np.zeros(power.shape[1])
    for spectrum, ratio in zip(spectra, power / noise, strict=True):
        prior = smoothing * clean + (1 - smoothing) * np.maximum(ratio - 2, 0)
        gain = np.maximum(prior / (1 + prior), 10 ** (-depth_db / 20))
        spectrum *= gain
        clean = gain**2 * ratio
    return istft(spectra.T, nperseg=512)[1][: len(samples)]


def level_out(samples: Samples, range_db: float, holds: bool = False) -> Samples:
    """Gain falls fast on loud sound and recovers at 10 dB a second, unless it holds in pauses."""
    levels, loud = frames_above_noise(samples)
    target = np.quantile(levels, 0.9)
    gain, gains = range_db, []
    for level, is_loud in zip(levels, loud, strict=True):
        wanted = min(target - level, range_db)
        if is_loud or not holds:
            gain += max(wanted - gain, -3) if wanted < gain else min(wanted - gain, 0.1)
        gains.append(gain - range_db)
    return with_gains(samples, gains)


TREATMENTS = {
    "untouched": lambda samples: samples,
    "gate, to silence": partial(gate, depth_db=120),
    "gate, 20 dB": partial(gate, depth_db=20),
    "suppressor, 25 dB": partial(suppress, depth_db=25, smoothing=0),
    "smooth suppressor, 15 dB": partial(suppress, depth_db=15, smoothing=0.98),
    "automatic gain, 20 dB": partial(level_out, range_db=20),
    "automatic gain, 10 dB": partial(level_out, range_db=10),
    "automatic gain that holds in pauses": partial(level_out, range_db=20, holds=True),
}


def speakers(corpus: Path, first: int) -> Iterator[Samples]:
    table = clips_of(corpus)
    for _, clips in list(table[table["emotion"] == "neutral"].groupby("speaker"))[first::2]:
        files = clips["file"][:6]
        yield np.concatenate([read_audio(file, rate=SPEECH_RATE).samples for file in files])


def sound_checks(data: Path, first: int) -> Iterator[tuple[str, Samples]]:
    random = np.random.default_rng(first)
    for voice in speakers(data / "crema-d", first):
        yield "CREMA-D", voice
    # EmoDB was recorded without a room, so it is given one, and the 5 s pause that a check has.
    for voice in speakers(data / "emodb", first):
        padded = np.pad(voice, (5 * SPEECH_RATE, SPEECH_RATE))
        for snr_db in (15, 20, 25, 30, 35, 40):
            white = np.fft.rfft(random.normal(size=len(padded)))
            slope = np.maximum(np.linspace(0, 8000, len(white)), 50) ** -random.uniform(0, 1)
            noise = np.fft.irfft(white * slope, len(padded))
            yield (
                "EmoDB in a room",
                padded + noise / noise.std() * voice.std() / 10 ** (snr_db / 20),
            )
    for file in sorted((data / "conversation").glob("*.wav")):
        yield "conversations", read_audio(file, rate=SPEECH_RATE).samples


def main(data: Path, develop: bool = False) -> None:
    rows = []
    for corpus, original in sound_checks(data, int(not develop)):
        for name, treat in TREATMENTS.items():
            treated = treat(original / np.abs(original).max() / 2)
            samples = (np.rint(treated * 2**15) / 2**15).astype(np.float32)
            kinds = {f.kind for f in check_microphone(samples, SPEECH_RATE, find_speech(samples))}
            found = {k: k in kinds for k in ("noise_suppression", "automatic_gain", "not_checked")}
            rows.append({"treatment": name, "corpus": corpus, "recordings": 1, **found})
    table = pd.DataFrame(rows)
    print(table.groupby(["corpus", "treatment"], sort=False).sum().to_string())
    print(table.drop(columns="corpus").groupby("treatment", sort=False).sum().to_string())


if __name__ == "__main__":
    typer.run(main)
