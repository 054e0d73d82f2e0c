"""Embedding on a GPU, beside transformers on the same card, and how well the scores agree.

    python -m benchmarks.gpu DATA

DATA holds emodb/cohort.csv. With --rehearse the CPU stands in for the card, in half precision:
that shows the agreement and the host's share, and nothing of a GPU's speed.
"""

import argparse
import os
import tempfile
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import nullcontext
from copy import deepcopy
from functools import partial
from itertools import chain
from pathlib import Path
from statistics import median
from unittest.mock import patch

import numpy as np
import pandas as pd
import torch
from numpy.typing import NDArray
from safetensors.torch import load_file
from transformers import WhisperConfig, WhisperFeatureExtractor
from transformers.models.whisper.modeling_whisper import WhisperEncoder

from benchmarks.corpora import clips_of
from engine.audio.decoding import read_audio
from engine.audio.samples import SPEECH_RATE, Samples
from engine.encoders import device
from engine.encoders.device_status import device_status
from engine.encoders.embedded import embed_windows
from engine.encoders.networks.runtimes import Inputs, Runtime, Step, whole
from engine.encoders.whisper import TINY
from engine.parallel import bundles, map_on_cores, usable_cores
from engine.progress import ignore_progress
from engine.segmentation.speech import find_speech
from engine.segmentation.windows import Window, cut_windows
from engine.workflows.predict import predict

GROUP = 1024
"""The windows that an analysis gives a GPU at a time."""
PEER_BATCHES = (16, 64, 256)


class NoNetwork(Runtime):
    """It batches as a large card does, into memory that is used again as pinned memory is."""

    padding_s, batch_s = 0.5, 1000.0

    def __init__(self) -> None:
        self._memory = np.ones(round(2 * self.batch_s * SPEECH_RATE), dtype=np.float32)

    def zeros(self, shape: tuple[int, ...]) -> NDArray[np.float32]:
        part = self._memory[: np.prod(shape)]
        part.view(np.uint8).fill(0)
        return part.reshape(shape)

    def run(self, batches: Iterable[Inputs], step: Step = whole) -> Iterator[NDArray[np.float32]]:
        for inputs in batches:
            yield self.zeros(
                (len(inputs["speech"]), len(TINY.numbers), 2, TINY.weights.shape.width)
            )


def windows_in(clip: Samples) -> list[Window]:
    return cut_windows(clip, find_speech(clip), 5)


def embed(windows: Iterable[Window]) -> None:
    for group in bundles(windows, lambda _: 1, GROUP):
        _, used = device.run_on("cuda", partial(embed_windows, group, [TINY]))
        if used != device.arithmetic("cuda"):
            raise SystemExit("The GPU was given up, so there is nothing to measure.")


def transformers_on_the_card() -> Callable[[Sequence[Samples], int], None]:
    """With its spectra on the card too, and cut to the blocks that we run."""
    shape = TINY.weights.shape
    settings = shape.model_dump(by_alias=True) | {"encoder_layers": TINY.numbers[-1]}
    encoder = WhisperEncoder(WhisperConfig(**settings, attn_implementation="sdpa"))
    published = load_file(TINY.weights.fetch(ignore_progress))
    encoder.load_state_dict({at: published[f"model.encoder.{at}"] for at in encoder.state_dict()})
    encoder.eval().to(device.GPU, torch.float16)
    extractor = partial(WhisperFeatureExtractor(), sampling_rate=SPEECH_RATE, device=device.GPU)

    @torch.inference_mode()
    def run(clips: Sequence[Samples], size: int) -> None:
        means = []
        for at in range(0, len(clips), size):
            mel = extractor(clips[at : at + size], return_tensors="pt").input_features
            means.append(encoder(mel.to(device.GPU, torch.float16)).last_hidden_state.mean(1))
        torch.cat(means).cpu()

    return run


def seconds_of(
    work: Callable[[], object], runs: int, clock: Callable[[], float] = time.perf_counter
) -> float:
    """The median, after a run to warm up. Each ends with its results on the host."""
    times = []
    for _ in range(runs + 1):
        start = clock()
        work()
        times.append(clock() - start)
    return median(times[1:])


def report_speed(clips: list[Samples], repeats: int, sizes: Sequence[int], runs: int) -> None:
    audio_s = sum(map(len, clips)) / SPEECH_RATE
    windows = [*chain.from_iterable(map_on_cores(windows_in, clips))]
    ours = repeats * audio_s / seconds_of(lambda: embed(repeats * windows), runs)
    cut = lambda: chain.from_iterable(map_on_cores(windows_in, repeats * clips))  # noqa: E731
    with_speech = repeats * audio_s / seconds_of(lambda: embed(cut()), runs)
    peer, theirs = transformers_on_the_card(), {}
    for size in sizes:
        try:
            theirs[size] = audio_s / seconds_of(partial(peer, clips, size), runs)
        except torch.OutOfMemoryError:
            break
    best = max(theirs, key=theirs.__getitem__)
    print(f"Times real time, from decoded audio ({repeats} x {audio_s:.0f} s):")
    print(f"  transformers, batches of {best}: {theirs[best]:,.1f}")
    print(f"  Voxlens: {ours:,.1f}, or {ours / theirs[best]:.1f} times as fast (target 10)")
    print(f"  Voxlens, with speech found on {usable_cores()} cores first: {with_speech:,.1f}")


def report_host(clips: list[Samples]) -> None:
    windows = [*chain.from_iterable(map_on_cores(windows_in, clips))]
    # Copies, so that they do not all lie in the processor's cache.
    group = [deepcopy(windows[at % len(windows)]) for at in range(GROUP)]
    cost = seconds_of(partial(TINY.embed_on, NoNetwork(), group), 5, time.thread_time)
    audio_s = sum(len(window.samples) for window in group) / SPEECH_RATE
    print(
        f"The host's batching: {1e6 * cost / GROUP:.0f} us a window on one core, "
        f"which allows {audio_s / cost:,.0f} times real time"
    )


def report_agreement(cohort: pd.DataFrame) -> bool:
    """Of the starter, with four calm clips of each speaker as the baseline."""
    calm = cohort[cohort["stress"] == 0].groupby("speaker").head(4).index
    table = cohort[["file", "speaker"]].assign(baseline=cohort.index.isin(calm).astype(int))
    scores = {}
    with tempfile.TemporaryDirectory() as folder:
        table.to_csv(path := Path(folder, "cohort.csv"), index=False)
        for name in ("cpu", "cuda"):
            with patch.dict(os.environ, VOXLENS_DEVICE=name, VOXLENS_CACHE=f"{folder}/{name}"):
                scores[name] = predict(path)["score"].astype(float)
    gaps = (scores["cuda"] - scores["cpu"]).abs().dropna()
    unlike = (scores["cuda"].isna() != scores["cpu"].isna()).sum()
    print(
        f"{len(gaps)} scores differ from the CPU's by {gaps.mean():.5f} on average and "
        f"{gaps.max():.5f} at most (target 0.01); {unlike} are given by one device alone"
    )
    return gaps.max() <= 0.01 and not unlike and not device_status().fault


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument(
        "--rehearse", type=int, metavar="SPEAKERS", help="score so many, on the CPU"
    )
    options = parser.parse_args()
    cohort = clips_of(options.data / "emodb")
    if options.rehearse:
        from tests.encoders.pretend_gpu import pretend_gpu

        cohort = cohort[cohort["speaker"].isin(cohort["speaker"].unique()[: options.rehearse])]
    with pretend_gpu() if options.rehearse else nullcontext():
        if device.best_device() == "cpu":
            raise SystemExit("There is no GPU to measure. --rehearse 1 tries this without one.")
        print(f"{device_status().card}, torch {torch.__version__}, {TINY.description}")
        clips = [read_audio(file, rate=SPEECH_RATE).samples for file in cohort["file"]]
        if options.rehearse:
            report_speed(clips[:1], repeats=1, sizes=[1], runs=1)
        else:
            report_speed(clips, repeats=24, sizes=PEER_BATCHES, runs=3)
        report_host(clips)
        if not report_agreement(cohort):
            raise SystemExit("The scores do not agree.")


if __name__ == "__main__":
    main()
