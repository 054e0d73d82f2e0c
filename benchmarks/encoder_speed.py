"""The encoder on the CPU: its share of the matrix-multiply peak, and what int8 would do to scores.

    python -m benchmarks.encoder_speed DATA

DATA holds emodb/cohort.csv. Run it on an idle machine.
"""

import logging
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import onnx
import typer
from numpy.typing import NDArray
from onnxruntime.quantization import quantize_dynamic
from threadpoolctl import threadpool_limits

from benchmarks.corpora import labelled_clips
from engine.audio.decoding import read_audio
from engine.audio.samples import SPEECH_RATE
from engine.classifiers.model import load_model
from engine.encoders.layered import LayeredEncoder
from engine.encoders.networks.architectures import speech_frames
from engine.encoders.networks.onnx_runtime import OnnxRuntime
from engine.encoders.networks.runtimes import Runtime, TorchRuntime
from engine.encoders.whisper import TINY
from engine.parallel import on_one_core, usable_cores
from engine.progress import ignore_progress
from engine.segmentation.speech import Span, find_speech
from engine.segmentation.windows import Window, cut_windows, window_over

Layered = LayeredEncoder[Any]
_CALM = 8
"""The windows that make the baseline."""


class Speed(NamedTuple):
    """On one core, from windows to pooled embeddings."""

    ms_a_second: float
    gflops: float


class Agreement(NamedTuple):
    """How far scores are from those of the torch network in float32."""

    largest: float
    percentile_99: float


def speech_windows(data: Path, seconds: float, clips: int) -> list[Window]:
    """Of EmoDB, with the neutral clips first."""
    table = labelled_clips(data / "emodb").sample(clips, random_state=0).sort_values("stress")
    heard = (read_audio(Path(file), rate=SPEECH_RATE).samples for file in table["file"])
    return [each for clip in heard for each in cut_windows(clip, find_speech(clip), seconds)]


def peak_gflops() -> float:
    """Of one core in float32: the best that numpy's BLAS does on a large square product."""
    rates = []
    with threadpool_limits(1):
        for size in (512, 1024, 1536):
            left, right, out = np.random.default_rng(0).random((3, size, size), dtype=np.float32)
            seconds = min(_times(partial(np.matmul, left, right, out), 10, time.thread_time))
            rates.append(2 * size**3 / seconds / 1e9)
    return max(rates)


def flops(encoder: Layered, window: Window) -> int:
    """Only of the network's products, and only those that are done. The spectrum counts nothing."""
    shape, depth = encoder.weights.shape, encoder.numbers[-1]
    speech, width = speech_frames(shape, window.speech), shape.width
    frames = len(speech)
    convolutions = 3 * width * (2 * shape.num_mel_bins + width) * frames
    attention = depth * (4 * width + 2 * frames) * width * frames
    fed_forward = (depth - 1) * frames + np.count_nonzero(speech)
    return 2 * int(convolutions + attention + 2 * width * shape.encoder_ffn_dim * fed_forward)


def speed(encoder: Layered, runtime: Runtime, windows: Sequence[Window]) -> Speed:
    work = partial(on_one_core, partial(encoder.embed_on, runtime), windows)
    seconds = min(_times(work, 3, time.thread_time))
    heard_s = sum(len(window.samples) for window in windows) / SPEECH_RATE
    done = sum(flops(encoder, window) for window in windows)
    return Speed(1000 * seconds / heard_s, done / seconds / 1e9)


def lone_window_ms(encoder: Layered, window: Window) -> tuple[float, float]:
    """The median wall time on one core, and on all that it takes."""
    alone, shared = (
        1000 * float(np.median(_times(partial(embed, [window]), 30, time.perf_counter)))
        for embed in (partial(on_one_core, encoder.embed), encoder.embed)
    )
    return alone, shared


def starter_agreement(runtimes: Sequence[Runtime], windows: Sequence[Window]) -> list[Agreement]:
    model, encoder = load_model(), starter_encoder()

    def scores(runtime: Runtime) -> NDArray[np.float64]:
        embeddings = encoder.embed_on(runtime, windows)
        return model.score(embeddings[_CALM:] - embeddings[:_CALM].mean(axis=0))

    expected = scores(TorchRuntime(encoder.network()))
    gaps = (np.abs(scores(runtime) - expected) for runtime in runtimes)
    return [Agreement(float(each.max()), float(np.quantile(each, 0.99))) for each in gaps]


def starter_encoder() -> Layered:
    (encoder,) = load_model().card.recipe.find_encoders()
    assert isinstance(encoder, LayeredEncoder)
    return encoder


def in_float32(encoder: Layered) -> Runtime:
    encoder.prepare(ignore_progress)
    return OnnxRuntime(encoder._graph)


@contextmanager
def in_int8(encoder: Layered) -> Iterator[Runtime]:
    """By ONNX Runtime's own quantiser, after the spectrum. Voxlens never runs this graph."""
    encoder.prepare(ignore_progress)
    model = onnx.load(encoder._graph)
    nodes = list(model.graph.node)
    spectrum = nodes[: [node.op_type for node in nodes].index("Log")]
    del model.graph.value_info[:]
    logging.disable(logging.WARNING)
    with tempfile.TemporaryDirectory() as folder:
        quantize_dynamic(
            model,
            graph := Path(folder, "int8.onnx"),
            op_types_to_quantize=["MatMul"],
            nodes_to_exclude=[node.name for node in spectrum],
            per_channel=True,
            reduce_range=True,  # Without VNNI, sums of full-range products overflow.
            extra_options={"DefaultTensorType": onnx.TensorProto.FLOAT},
        )
        yield OnnxRuntime(graph)


def _times(work: Callable[[], object], runs: int, clock: Callable[[], float]) -> list[float]:
    times = []
    for _ in range(runs):
        start = clock()
        work()
        times.append(clock() - start)
    return times


def main(data: Path, clips: int = 40) -> None:
    peak, starter = peak_gflops(), starter_encoder()
    print(f"Matrix-multiply peak of one core, float32: {peak:.0f} GFLOP/s")
    windows = speech_windows(data, 5, clips)
    for name, encoder in {"Default": TINY, "Starter's": starter}.items():
        cost, rate = speed(encoder, in_float32(encoder), windows)
        print(
            f"{name} encoder: {cost:.2f} ms of a core for each second heard, {rate:.0f} GFLOP/s, "
            f"{rate / peak:.0%} of the peak (aim 70%)"
        )
    joined = np.concatenate([window.samples for window in windows])[: 3 * SPEECH_RATE]
    alone, shared = lone_window_ms(starter, window_over(joined, [Span(0, len(joined))]))
    print(f"A lone 3 s window: {alone:.1f} ms on one core, {shared:.1f} ms given {usable_cores()}")
    with in_int8(starter) as int8:
        cost = speed(starter, int8, windows).ms_a_second
        ours, rounded = starter_agreement([in_float32(starter), int8], windows)
    print(f"The starter's scores of {len(windows) - _CALM} windows, against torch's (limit 0.01):")
    for name, gaps in {"float32, in use": ours, f"int8, not used ({cost:.2f} ms)": rounded}.items():
        print(f"  {name}: {gaps.largest:.2g} at most, 99th percentile {gaps.percentile_99:.2g}")


if __name__ == "__main__":
    typer.run(main)
