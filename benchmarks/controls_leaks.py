"""Misses and false alarms of the copy and same-voice controls, and their growth.

python -m benchmarks.controls_leaks DATA copies|voices|strangers|growth [--no-nemo]
DATA holds the corpora. Leave nEMO out while anything is still being chosen.
"""

import tempfile
import time
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Literal

import numpy as np
import pandas as pd
import typer

from benchmarks.controls_faults import COPIES, analysed, audible_clips, halves, planted
from engine.classifiers.recipe import load_recipe
from engine.confounds.controls.copies import find_copies
from engine.confounds.controls.neighbours import nearest_pairs
from engine.confounds.controls.voices import MOST_PIECES, find_same_voices
from engine.progress import ignore_progress
from engine.study.recordings import Recording
from engine.workflows.evaluating.voices import Listener
from engine.workflows.listening.analysis import analyse

COPIED, COHORTS, CLEAN_COHORTS = 60, 60, 30


def copies(name: str, clips: pd.DataFrame) -> None:
    traits = [each.traits for each in clips["analysis"]]
    originals = find_copies(traits)
    files = [Path(file).stem for file in clips["file"]]
    unplanted = [(files[first], files[row]) for row, first in enumerate(originals) if first != row]
    print(f"{name}: {len(clips)} clips, found as they are: {unplanted}")
    rows = np.random.default_rng(0).choice(len(clips), COPIED, replace=False)
    for fault in COPIES:
        with tempfile.TemporaryDirectory() as folder:
            made = analysed(
                [planted(file, fault, Path(folder)) for file in clips["file"].iloc[rows]]
            )
        found = find_copies([*traits, *(each.traits for each in made)])[len(traits) :]
        print(f"  {fault}: missed {(found != originals[rows]).sum()} of {COPIED}", flush=True)


def prints_by_clip(clips: pd.DataFrame) -> pd.DataFrame:
    recordings = [Recording(Path(file), file, file) for file in clips["file"]]
    analyses = analyse(recordings, load_recipe("default"), ignore_progress, with_traits=True)
    heard = [each for each in zip(recordings, analyses, strict=True) if not each[1].obstacle]
    prints = Listener(heard, ignore_progress).listen(clips["file"].tolist(), MOST_PIECES)
    return clips.assign(pieces=clips["file"].map(prints.get)).dropna(subset="pieces")


def pairs_found(pieces: dict[str, np.ndarray]) -> set[tuple[str, str]]:
    pairs = find_same_voices(list(pieces), lambda ids, n: {i: pieces[i][:n] for i in ids})
    return set(zip(pairs["speaker"], pairs["other"], strict=True))


def pieces_by_id(clips: pd.DataFrame, ids: pd.Series, count: int) -> dict[str, np.ndarray]:
    return {i: np.concatenate(list(each)[:count]) for i, each in clips.groupby(ids)["pieces"]}


def voices(name: str, clips: pd.DataFrame) -> None:
    """In each cohort one speaker's clips are dealt to two ids, at random or by emotion."""
    ids = sorted(set(clips["speaker"]))
    for count, by_emotion in (2, False), (5, False), (10, False), (20, False), (20, True):
        found, wrong = 0, []
        for seed in range(COHORTS):
            twice = ids[seed % len(ids)]
            mixed = clips.sample(frac=1, random_state=seed)
            second = mixed["stress"] if by_emotion else mixed.groupby("speaker").cumcount() % 2
            alias = mixed["speaker"].mask((mixed["speaker"] == twice) & (second == 1), f"{twice}b")
            pairs = pairs_found(pieces_by_id(mixed, alias, count))
            found += (twice, f"{twice}b") in pairs
            wrong += {tuple(sorted(i.removesuffix("b") for i in p)) for p in pairs} - {(twice,) * 2}
        print(
            f"{name}, {len(ids)} speakers, up to {count} clips an id{', by emotion' * by_emotion}: "
            f"found {found} of {COHORTS}, false pairs {len(wrong)} {sorted(set(wrong))}",
            flush=True,
        )


def strangers(clips: pd.DataFrame) -> None:
    """Cohorts of different people, some of whom share a sentence, an emotion or a channel."""
    clean = prints_by_clip(clips)
    few = clips.sample(frac=1, random_state=0).groupby("speaker").head(20)
    spoilt = {}
    for fault in "telephone", "noise":
        with tempfile.TemporaryDirectory() as folder:
            files = [planted(file, fault, Path(folder)) for file in few["file"]]
            spoilt[fault] = prints_by_clip(few.assign(file=files))
    ids = sorted(set(clips["speaker"]))
    for size in 3, 10, len(ids):
        alarms: Counter[str] = Counter()
        for seed in range(CLEAN_COHORTS):
            chosen = np.random.default_rng(seed).permutation(ids)[:size]
            for name, cohort in sharing(clean, spoilt, chosen):
                mixed = cohort[cohort["speaker"].isin(chosen)].sample(frac=1, random_state=seed)
                alarms[name] += bool(pairs_found(pieces_by_id(mixed, mixed["speaker"], 20)))
        print(f"{size} people, alarms in {CLEAN_COHORTS} cohorts: {dict(alarms)}", flush=True)


def sharing(
    clean: pd.DataFrame, spoilt: dict[str, pd.DataFrame], ids: np.ndarray
) -> Iterator[tuple[str, pd.DataFrame]]:
    place = clean["speaker"].map({name: at for at, name in enumerate(ids)})
    sentence = pd.factorize(clean["sentence"], sort=True)[0]
    yield "nothing", clean
    yield "sentences, in twos", clean[sentence // 2 == place // 2 % 6]
    yield "emotion, half", clean[clean["stress"] == place % 2]
    for fault, changed in spoilt.items():
        for share, some in ("two", ids[:2]), ("half", ids[::2]), ("all", ids):
            both = [changed[changed["speaker"].isin(some)], clean[~clean["speaker"].isin(some)]]
            yield f"{fault}, {share}", pd.concat(both)


def simulated_voices(clips: pd.DataFrame, count: int, twice: int) -> None:
    """Voices drawn from a Gaussian for each sex, with real pieces' scatter around them."""
    random = np.random.default_rng(0)
    real = {i: np.concatenate(list(each)) for i, each in clips.groupby("speaker")["pieces"]}
    scatter = np.concatenate([each - each.mean(axis=0) for each in real.values()])
    drawn = []
    for _, ids in clips.groupby("sex")["speaker"]:
        means = np.array([real[i].mean(axis=0) for i in ids.unique()])
        mixtures = random.normal(size=(count // 2, len(means))) / np.sqrt(len(means) - 1)
        drawn.append(means.mean(axis=0) + mixtures @ (means - means.mean(axis=0)))
    centres = random.permutation(np.concatenate(drawn)).astype(np.float32)
    names = [f"{i:05}" for i in range(count)] + [f"{i:05}b" for i in range(twice)]
    pieces = {}
    for name in names:
        each = centres[int(name[:5])] + scatter[random.integers(len(scatter), size=MOST_PIECES)]
        pieces[name] = each / np.linalg.norm(each, axis=1, keepdims=True)
    start = time.process_time()
    pairs = pairs_found(pieces)
    found = sum(other == f"{one}b" for one, other in pairs)
    print(
        f"{count} simulated speakers: found {found} of {twice}, false pairs {len(pairs) - found}, "
        f"{time.process_time() - start:.1f} s",
        flush=True,
    )


def simulated_signatures(clips: pd.DataFrame, count: int) -> None:
    """Signatures with the real ones' covariance, a tenth of them copied at a cosine near 0.95."""
    random = np.random.default_rng(0)
    real = np.array([each.traits.signature for each in clips["analysis"]])
    drawn = random.multivariate_normal(real.mean(axis=0), np.cov(real.T), count)
    copied = count // 10
    drawn[copied : 2 * copied] = drawn[:copied] + random.normal(0, 0.03, drawn[:copied].shape)
    drawn = (drawn / np.linalg.norm(drawn, axis=1, keepdims=True)).astype(np.float32)
    start = time.process_time()
    first, second = nearest_pairs(drawn, 3).T
    print(
        f"{count} signatures: proposed {((second == first + copied) & (first < copied)).sum()} of "
        f"{copied} copies, {time.process_time() - start:.1f} s"
    )


def main(
    data: Path, part: Literal["copies", "voices", "strangers", "growth"], nemo: bool = True
) -> None:
    crema = audible_clips(data / "crema-d")
    tuning, held_out = halves(crema)
    if part == "strangers":
        strangers(held_out)
    elif part == "growth":
        for count in 100, 1_000, 10_000:
            simulated_voices(prints_by_clip(crema), count, twice=20)
            simulated_signatures(crema, 10 * count)
    else:
        corpora = {"CREMA-D, tuning actors": tuning, "CREMA-D, other actors": held_out}
        for name in ["EmoDB", *["nEMO"] * nemo]:
            corpora[name] = audible_clips(data / name.lower())
        for name, clips in corpora.items():
            if part == "copies":
                copies(name, clips)
            else:
                voices(name, prints_by_clip(clips))


if __name__ == "__main__":
    typer.run(main)
