"""The starter's UAR on unheard speakers: clean, in noise, and when the room changes.

python -m benchmarks.travelling_score DATA [--nemo], where DATA holds crema-d/, emodb/ and noise/.
With --nemo it measures the shipped model on nemo/ instead. That corpus is for a final figure only.
"""

import tempfile
import zlib
from collections.abc import Callable
from pathlib import Path

import numpy as np
import pandas as pd
import soundfile
import typer
from scipy import signal
from sklearn.metrics import roc_auc_score

import voxlens
from benchmarks.corpora import labelled_clips
from engine.audio.decoding import read_audio
from engine.audio.samples import SPEECH_RATE, Samples
from engine.classifiers.uncertainty import band_around
from engine.live.scoring import OTHER_VOICE, ROOM_CHANGED

FOLDS, CALM_CLIPS, BASELINE_DRAWS, RESAMPLES = 5, 4, 3, 2000
SNR_DB = 15
TELEPHONE = signal.butter(6, [300, 3400], "bandpass", fs=SPEECH_RATE, output="sos")
# The baseline's version of the clips, and that of the scored ones.
CASES = {
    "clean": ("clean", "clean"),
    "noise throughout": ("noisy", "noisy"),
    "noise starts": ("clean", "noisy"),
    "telephone starts": ("clean", "telephone"),
}


def main(data: Path, nemo: bool = False) -> None:
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)

        def versions_of(corpus: str) -> pd.DataFrame:
            return with_versions(labelled_clips(data / corpus), data / "noise", scratch / corpus)

        if nemo:
            report(
                "nEMO, the shipped model",
                scored(voxlens.load_model(), versions_of("nemo"), scratch),
            )
            return
        crema, emodb = versions_of("crema-d"), versions_of("emodb")
        actors = np.random.default_rng(0).permutation(sorted(set(crema["speaker"])))
        folds = []
        for held_out in np.array_split(actors, FOLDS):
            tested = crema["speaker"].isin(held_out)
            folds.append(scored(trained([crema[~tested], emodb], scratch), crema[tested], scratch))
        report("CREMA-D, unseen actors", pd.concat(folds, ignore_index=True))
        report("EmoDB, trained on CREMA-D alone", scored(trained([crema], scratch), emodb, scratch))


def with_versions(clips: pd.DataFrame, noise_folder: Path, scratch: Path) -> pd.DataFrame:
    """Each speaker gets one of the noises, none of which training ever hears."""
    noises = [speech_in(file) for file in sorted(noise_folder.glob("*/*"))]
    random = np.random.default_rng(0)

    def noisy(samples: Samples, speaker: str) -> Samples:
        noise = noises[zlib.crc32(speaker.encode()) % len(noises)]
        noise = np.resize(np.roll(noise, random.integers(len(noise))), len(samples))
        return samples + noise * samples.std() / noise.std() * 10 ** (-SNR_DB / 20)

    def saved(name: str, change: Callable[[Samples, str], Samples]) -> list[str]:
        (scratch / name).mkdir(parents=True)
        files = [str(scratch / name / f"{row}.wav") for row in range(len(clips))]
        for file, clip in zip(files, clips.itertuples(), strict=True):
            changed = change(speech_in(clip.file), clip.speaker)
            soundfile.write(file, changed / max(1, np.abs(changed).max() / 0.9), SPEECH_RATE)
        return files

    return clips.assign(
        clean=clips["file"],
        noisy=saved("noisy", noisy),
        telephone=saved("telephone", lambda samples, _: signal.sosfilt(TELEPHONE, samples)),
    )


def speech_in(file: Path | str) -> Samples:
    return read_audio(file, rate=SPEECH_RATE).samples


def trained(corpora: list[pd.DataFrame], scratch: Path) -> voxlens.Model:
    tables = [scratch / f"training {number}.csv" for number in range(len(corpora))]
    for clips, table in zip(corpora, tables, strict=True):
        clips.to_csv(table, index=False)
    return voxlens.train(tables, target="stress", recipe="starter")


def scored(model: voxlens.Model, clips: pd.DataFrame, scratch: Path) -> pd.DataFrame:
    table, parts = scratch / "test.csv", []
    for draw in range(BASELINE_DRAWS):
        calm = clips[clips["stress"] == 0].groupby("speaker").sample(CALM_CLIPS, random_state=draw)
        is_baseline = clips.index.isin(calm.index)
        for case, (before, after) in CASES.items():
            rows = clips.assign(file=clips[before].where(is_baseline, clips[after]))
            rows.assign(baseline=is_baseline).to_csv(table, index=False)
            scores = voxlens.predict(table, model=model)[["file", "score", "reason", "warning"]]
            parts.append(rows.merge(scores).assign(case=case, spread=model.card.score_spread))
    return pd.concat(parts, ignore_index=True)


def report(name: str, rows: pd.DataFrame) -> None:
    print(f"{name} ({rows['speaker'].nunique()} speakers)")
    for case, own in rows.groupby("case", sort=False):
        answered, changed = own["score"].notna(), own["reason"] == ROOM_CHANGED
        right = answered & ((own["score"] >= 0.5) == (own["stress"] == 1))
        calm, agitated = right.groupby(own["stress"]).mean()
        figures = f"UAR {by_class(right, own)}, calm {calm:.3f}, agitated {agitated:.3f}"
        if case.endswith("starts"):
            figures = f"wrong {by_class(~right & ~changed, own)}"
        elif case == "clean":
            auc = roc_auc_score(own["stress"][answered], own["score"][answered])
            figures += f", AUC {auc:.3f}, band covers {coverage(own[answered]):.0%}"
        other = own["warning"].str.contains(OTHER_VOICE, regex=False).mean()
        print(
            f"  {case}: {figures}; no score {1 - answered.mean():.1%}, room changed "
            f"{changed.mean():.1%}, other voice {other:.1%}"
        )


def by_class(counted: pd.Series, rows: pd.DataFrame) -> str:
    """The mean of the two classes' rates, with an interval that resamples speakers."""
    tally = counted.groupby([rows["speaker"], rows["stress"]]).agg(["sum", "size"]).unstack()
    hits, clips = tally["sum"].fillna(0).to_numpy(), tally["size"].fillna(0).to_numpy()
    draws = np.random.default_rng(0).integers(len(hits), size=(RESAMPLES, len(hits)))
    low, high = np.nanquantile((hits[draws].sum(1) / clips[draws].sum(1)).mean(1), [0.025, 0.975])
    return f"{(hits.sum(0) / clips.sum(0)).mean():.3f} ({low:.3f} to {high:.3f})"


def coverage(rows: pd.DataFrame) -> float:
    """How often a calm clip's band holds its speaker's median calm score."""
    calm = rows[rows["stress"] == 0]
    usual = calm.groupby("speaker")["score"].transform("median")
    low, high = np.transpose([*map(band_around, calm["score"], calm["spread"])])
    return float(((low <= usual) & (usual <= high)).mean())


if __name__ == "__main__":
    typer.run(main)
