"""Time and memory of all that follows the embeddings, on a made-up cohort of any size.

    python -m benchmarks.statistics_growth --speakers 1000 --recordings 15000 [--shared 0.5]

No audio is heard: embeddings, rooms and voices are drawn at random. Times are CPU seconds.
"""

import argparse
import os
import resource
import tempfile
import time
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Any
from unittest import mock

import numpy as np
import pandas as pd

from engine.audio.samples import SPEECH_RATE, Audio
from engine.audio.traits import Traits, measure_traits
from engine.confounds.controls.voice_space import PRIOR
from engine.encoders.embedded import EmbeddedSpeech
from engine.study.recordings import Recording
from engine.workflows.evaluating.evaluate import evaluate
from engine.workflows.listening.analysis import Analysis

WIDTH, FACTORS, WINDOW_S = 1536, 48, 3


class MadeUp:
    """The first `shared` of the ids come in pairs that have one voice."""

    def __init__(self, given: argparse.Namespace) -> None:
        self.given, self.random = given, np.random.default_rng(0)
        self.loadings = self.random.standard_normal((FACTORS, WIDTH), np.float32)
        self.loadings /= np.arange(1, FACTORS + 1, dtype=np.float32)[:, None] ** 0.7
        self.people = self.random.standard_normal((given.speakers, FACTORS), np.float32)
        with np.load(PRIOR) as prior:
            self.centre = prior["centre"]
            self.spread = np.linalg.cholesky(prior["within"] + 1e-6 * np.eye(len(self.centre))).T
        self.voices = 2 * self.random.normal(size=(given.speakers, len(self.centre))) @ self.spread
        pairs = int(given.shared * given.speakers / 2)
        self.voices[1 : 2 * pairs : 2] = self.voices[: 2 * pairs : 2]
        self.labels = self.random.integers(given.classes, size=given.recordings)

    def table(self, folder: Path) -> Path:
        rows = np.arange(self.given.recordings)
        speaker, length = rows % self.given.speakers, WINDOW_S * self.given.windows
        for each in range(self.given.speakers):
            (folder / f"{each}.wav").touch()
        columns = {"file": [f"{each}.wav" for each in speaker], "speaker": speaker}
        columns |= {"start": rows * length, "end": (rows + 1) * length}
        columns |= {"label": np.array(list("abcdefghijklmnop"))[self.labels]}
        columns |= {"sex": np.array(["female", "male"])[speaker % 2], "age": 20 + speaker % 53}
        columns |= {
            "task": np.array(["read", "told", "asked"])[self.random.integers(3, size=len(rows))]
        }
        if self.given.classes == 2:
            columns["label"] = self.labels
        pd.DataFrame(columns).to_csv(folder / "cohort.csv", index=False)
        return folder / "cohort.csv"

    def analyse(self, recordings: Sequence[Recording], *others: Any, **_: Any) -> list[Analysis]:
        others[1]("(making up the cohort)", 0, 0)
        noise = self.random.standard_normal(WINDOW_S * self.given.windows * SPEECH_RATE, np.float32)
        like = measure_traits(Audio(noise / 30, SPEECH_RATE, SPEECH_RATE), [(0, len(noise))])
        analyses = [self._analysis(each, like) for each in recordings]
        others[1]("Gathering the rows", 0, 0)
        return analyses

    def embed(self, pieces: Sequence[Any]) -> dict[bytes, dict[str, Any]]:
        prints = self.voices[[int(piece.recording.speaker) for piece in pieces]] + self.centre
        prints += self.random.normal(size=prints.shape) @ self.spread
        prints = (prints / np.linalg.norm(prints, axis=1, keepdims=True)).astype(np.float32)
        return {piece.key: {"voice": own} for piece, own in zip(pieces, prints, strict=True)}

    def _analysis(self, recording: Recording, like: Traits) -> Analysis:
        random, count = self.random, self.given.windows
        factors = random.standard_normal((count, FACTORS), np.float32)
        factors += self.people[int(recording.speaker)]
        row = round((recording.start or 0) / WINDOW_S / count)
        factors[:, 5 + self.labels[row]] += self.given.signal
        embeddings = factors @ self.loadings + 2 * random.random((count, WIDTH), np.float32)
        spans = (np.arange(count)[:, None] + (0, 1)) * WINDOW_S * SPEECH_RATE
        signature = random.standard_normal(like.signature.shape, np.float32)
        own = {
            "floor_db": like.floor_db + random.standard_normal(like.floor_db.shape, np.float32),
            "signature": signature / np.linalg.norm(signature),
            "contour": like.contour.copy(),
            "speech": spans.copy(),
        }
        speech = EmbeddedSpeech(spans, np.full(count, 2.5), np.zeros(count), embeddings)
        return Analysis(speech, random.bytes(32), traits=Traits(**vars(like) | own))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for option, default in {
        "speakers": 100,
        "recordings": 1500,
        "windows": 1,
        "classes": 2,
    }.items():
        parser.add_argument(f"--{option}", type=int, default=default)
    parser.add_argument("--shared", type=float, default=0, help="The share of ids with a twin.")
    parser.add_argument("--signal", type=float, default=2, help="At 0 the verdict needs refits.")
    parser.add_argument("--remedy", action="append", default=[])
    given = parser.parse_args()
    cohort, seconds, peaks = MadeUp(given), Counter[str](), {}
    stage, since = "Reading the table", 0.0

    def progress(following: str, *_: int) -> None:
        nonlocal stage, since
        seconds.update({stage: time.process_time() - since})
        peaks[stage] = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024
        stage, since = following, time.process_time()

    with (
        tempfile.TemporaryDirectory() as folder,
        mock.patch.dict(os.environ, VOXLENS_CACHE=folder),
        mock.patch("engine.workflows.listening.heard_cohort.analyse", cohort.analyse),
        mock.patch("engine.workflows.evaluating.voices._embed", cohort.embed),
    ):
        table, out, since = cohort.table(Path(folder)), Path(folder, "out"), time.process_time()
        options = {"confounds": ["sex", "age", "task"], "remedies": given.remedy, "out": out}
        results = evaluate(table, target="label", progress=progress, **options)
        progress("")
        sizes = {name: (out / name).stat().st_size for name in ("report.html", "results.json")}
    for name, used in seconds.items():
        print(f"{name:42}{used:7.2f} s{peaks[name]:7,} MB")
    assert results.controls is not None
    print(f"AUC {results.assessment.metrics['auc'].value:.3f}", end="; ")
    print(f"{len(results.controls.same_voices):,} pairs of ids with one voice", end="; ")
    print(", ".join(f"{name} {size / 1e6:.2f} MB" for name, size in sizes.items()))


if __name__ == "__main__":
    main()
