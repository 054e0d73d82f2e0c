"""Voxlens's side of the rows that are timed within a process."""

import os
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np

from benchmarks.live_reading import time_readings
from benchmarks.peers.stopwatch import files_in, median_times, report
from engine.audio.decoding import read_audio
from engine.audio.samples import SPEECH_RATE
from engine.encoders.registry import find_encoder
from engine.encoders.weights import sha256_of
from engine.parallel import map_on_cores
from engine.progress import ignore_progress
from engine.segmentation.speech import Span
from engine.segmentation.windows import Window


def live(data: str) -> None:
    times = time_readings(Path(data))
    report(score=(times.score_alone, None), reading=(times.mean_reading, times.mean_processor_time))


def speakers(name: str, table: str, checkpoint: str, out: str) -> None:
    encoder, files, vectors = find_encoder(name), files_in(table), []
    if Path(checkpoint).exists() and encoder.weights.missing():
        os.environ["VOXLENS_WEIGHTS"] = str(Path(checkpoint).with_name("weights"))
        names = {"name": f"seeded-{name}", "repository": f"seeded/{name}"}
        weights = replace(encoder.weights, **names, sha256=sha256_of(Path(checkpoint)))
        if weights.missing():
            weights.add(Path(checkpoint))
        encoder = replace(encoder, weights=weights)
    encoder.prepare(ignore_progress)

    def whole(file: str) -> Window:
        samples = read_audio(Path(file), rate=SPEECH_RATE).samples
        return Window(Span(0, len(samples)), samples, np.ones(len(samples), dtype=bool), 0.0)

    def embed(some: list[str]) -> None:
        vectors[:] = encoder.embed([*map_on_cores(whole, some)])

    embed(files[:2])
    report(corpus=median_times(embed, [files]))
    np.save(out, vectors)


if __name__ == "__main__":
    {"live": live, "speakers": speakers}[sys.argv[1]](*sys.argv[2:])
