"""From audio to features: an hour of speech, a live window, and speaker embeddings."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np
import soundfile

from benchmarks.made_speech import Row, rows_of, write_recording, write_table
from benchmarks.peers.contest import Bench, Result, Side
from benchmarks.processes import VOXLENS, run
from engine.audio.decoding import read_audio
from engine.audio.samples import SPEECH_RATE
from engine.parallel import map_on_cores, usable_cores

CLIPS_IN_AN_HOUR = 1416
LIVE_WINDOWS = 10
# So many that the peer works for about ten seconds on two cores.
SPEAKER_ROWS = {
    "ecapa": ("ECAPA", "speechbrain", 100),
    "xvector": ("x-vector", "speechbrain", 535),
    "resemblyzer": ("Resemblyzer", "Resemblyzer", 535),
}
LEAST_COSINE = 0.9999
_SMILE = "openSMILE eGeMAPS on all cores"


def hour_of_clips(bench: Bench) -> Iterator[Result]:
    folder = bench.folder()

    def as_wav(row: Row) -> Row:
        file = folder / f"{row['file'].stem}.wav"
        soundfile.write(file, read_audio(row["file"], rate=SPEECH_RATE).samples, SPEECH_RATE)
        return row | {"file": file}

    rows = [*map_on_cores(as_wav, bench.sample(rows_of(bench.data / "crema-d"), CLIPS_IN_AN_HOUR))]
    minutes = sum(soundfile.info(row["file"]).duration for row in rows) / 60
    _embed_on_both_sides(bench, write_table(folder / "warming.csv", rows[:2]))
    sides = _embed_on_both_sides(bench, write_table(folder / "cohort.csv", rows))
    ours, theirs = (replace(side, uar=_uar_of_emotion(out, rows)) for side, out in sides)
    work = f"Embedding {minutes:.0f} minutes in {len(rows):,} WAV clips, whole process"
    yield Result(work, _SMILE, 5, ours, theirs)


def hour_in_one_file(bench: Bench) -> Iterator[Result]:
    folder, share = bench.folder(), min(1, (bench.most_clips or np.inf) / CLIPS_IN_AN_HOUR)
    _embed_on_both_sides(bench, write_recording(bench.data, folder / "warming.wav", 10))
    recording = write_recording(bench.data, folder / "long.wav", 3600 * share)
    (ours, _), (theirs, _) = _embed_on_both_sides(bench, recording)
    work = f"Embedding {60 * share:.0f} minutes in one WAV file, in 5 s windows, whole process"
    yield Result(work, _SMILE, 5, ours, theirs)


def live_window(bench: Bench) -> Iterator[Result]:
    count = min(LIVE_WINDOWS, bench.most_clips or LIVE_WINDOWS)
    ours, theirs = bench.ours("live", bench.data), bench.theirs("whisper", bench.data, count)
    peer = "Whisper-base's encoder through transformers", 50
    whisper = Side.within(theirs, "window")
    yield Result("One live window of 3 s, to its score", *peer, Side.within(ours, "score"), whisper)
    work = "A whole reading, on average: also speech, room, voice, pitch and rate"
    yield Result(work, *peer, Side.within(ours, "reading"), whisper)


def speakers(name: str, bench: Bench) -> Iterator[Result]:
    """From the files to the vectors once the network has run, and then with start-up too."""
    title, package, count = SPEAKER_ROWS[name]
    folder, rows = bench.folder(), bench.sample(rows_of(bench.data / "emodb"), count)
    checkpoint = folder / "embedding_model.ckpt"
    seeded = name != "resemblyzer" and _provide_checkpoint(bench, name, checkpoint)
    # The first round converts our network, and compiles what the peer compiles once.
    for some in (rows[:2], rows):
        words = "speakers", name, write_table(folder / "cohort.csv", some), checkpoint
        runs = bench.ours(*words, folder / "ours"), bench.theirs(*words, folder / "theirs")
    cosine = _worst_cosine(np.load(folder / "ours.npy"), np.load(folder / "theirs.npy"))
    remark = f"Worst centred cosine {cosine:.5f}" + "; seeded weights in the real layout" * seeded
    peer, sound = (f"{package}, file by file", 2), cosine >= LEAST_COSINE
    within = (Side.within(each, "corpus") for each in runs)
    yield Result(f"{title} over {len(rows)} EmoDB clips", *peer, *within, remark, sound)
    yield Result("The same, whole process", *peer, *map(Side.whole, runs), sound=sound)


def _provide_checkpoint(bench: Bench, name: str, checkpoint: Path) -> bool:
    """Whether it had to be seeded."""
    from engine.encoders.registry import ENCODERS

    if seeded := bool((weights := ENCODERS[name].weights).missing()):
        bench.theirs("seed", name, checkpoint)
    else:
        checkpoint.symlink_to(weights.path)
    return seeded


def _worst_cosine(ours: np.ndarray, theirs: np.ndarray) -> float:
    """Centred, since what all clips share would hide a difference."""
    a, b = (each - theirs.mean(axis=0) for each in (ours, theirs))
    return float(
        ((a * b).sum(axis=1) / np.linalg.norm(a, axis=1) / np.linalg.norm(b, axis=1)).min()
    )


def _embed_on_both_sides(bench: Bench, source: Path) -> list[tuple[Side, Path]]:
    folder, windows = bench.folder(), ["--windows"] * (source.suffix == ".wav")
    ours, theirs = folder / "ours.parquet", folder / "theirs.parquet"
    return [
        (Side.whole(run([VOXLENS, "embed", source, *windows, "--out", ours], folder)), ours),
        (Side.whole(bench.theirs("smile", source, usable_cores(), theirs)), theirs),
    ]


def _uar_of_emotion(features: Path, rows: list[Row]) -> float:
    """One head for both sides, on five folds of speakers."""
    import pandas as pd
    from sklearn.linear_model import RidgeClassifierCV
    from sklearn.metrics import balanced_accuracy_score
    from sklearn.model_selection import GroupKFold, cross_val_predict
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import StandardScaler

    values, clips = pd.read_parquet(features).select_dtypes("floating"), pd.DataFrame(rows)
    head = RidgeClassifierCV(np.logspace(-1, 4, 11), class_weight="balanced")
    predicted = cross_val_predict(
        make_pipeline(StandardScaler(), head),
        values.fillna(values.mean()).to_numpy(),
        clips["emotion"].to_numpy(str),
        groups=clips["speaker"].to_numpy(str),
        cv=GroupKFold(5),
    )
    return balanced_accuracy_score(clips["emotion"].to_numpy(str), predicted)
