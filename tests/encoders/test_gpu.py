"""The GPU's code, run by torch on the CPU with faults put in. Only the last test needs a card."""

import ctypes
import subprocess
import sys
from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest
import soundfile
import torch

from engine.classifiers.recipe import load_recipe
from engine.encoders import device, device_status, graphics_card
from engine.encoders.device import arithmetic, best_device, device_for, run_on
from engine.encoders.networks.gpu_runtime import GpuRuntime
from engine.encoders.networks.runtimes import TorchRuntime
from engine.encoders.registry import find_encoder
from engine.encoders.whisper import TINY
from engine.errors import VoxlensError
from engine.progress import ignore_progress
from engine.study.recordings import Recording
from engine.workflows.listening.analysis import analyse
from tests.encoders.clips import whole
from tests.encoders.pretend_gpu import pretend_gpu
from tests.encoders.toy_models import LARGE, seeded

CPU, GPU = arithmetic("cpu"), arithmetic("cuda")
LOST = torch.AcceleratorError("CUDA error: unspecified launch failure\nCompile with TORCH_USE_DSA")


@pytest.fixture
def gpu():
    with pretend_gpu() as patch:
        yield patch


@pytest.fixture
def windows(voice):
    """Two of them share a padded batch, and one has a pause."""
    windows = [whole(voice["angry"][16_000:][:length]) for length in (9000, 12_345, 4000)]
    windows[1].speech[3000:7000] = False
    return windows


class Doubling(torch.nn.Module):
    """It notes each batch's size and precision, and holds no more clips than it has room for."""

    def __init__(self):
        super().__init__()
        self.register_buffer("twice", 2 * torch.eye(4))
        self.room, self.error, self.seen = 1000, None, []

    def forward(self, samples):
        half = torch.is_autocast_enabled("cpu")
        if half and len(samples) > self.room:
            raise self.error
        self.seen.append((len(samples), half))
        return samples @ self.twice


def doubler():
    network = Doubling()
    runtime = GpuRuntime(network, torch.device("cpu"), {"samples": np.ones((1, 4), "f")}, 5)
    network.seen.clear()
    return network, runtime


def doubled(runtime, samples, size):
    batches = ({"samples": samples[at : at + size]} for at in range(0, len(samples), size))
    return np.concatenate(list(runtime.run(batches)))


def numbers(clips):
    return np.arange(4 * clips, dtype=np.float32).reshape(-1, 4)


def error_of(found, expected):
    return np.linalg.norm(found - expected) / np.linalg.norm(expected)


def test_half_precision_agrees_with_the_cpu(gpu, windows):
    # Its power is beyond half precision, so only a spectrum in float32 gets by at the first try.
    windows.append(replace(windows[0], samples=windows[0].samples * 1000))
    encoder, precisions, forward = replace(TINY), set(), GpuRuntime._forward

    def noting(runtime, half, **tensors):
        precisions.add(half)
        return forward(runtime, half, **tensors)

    gpu.setattr(GpuRuntime, "_forward", noting)
    found, used = run_on("cuda", lambda: encoder.embed(windows))
    assert (used, precisions) == (GPU, {True})
    assert all(0 < error_of(*pair) < 0.02 for pair in zip(found, TINY.embed(windows), strict=True))
    frames, _ = run_on("cuda", lambda: encoder.frames(windows[1:2]))
    assert error_of(frames[0], TINY.frames(windows[1:2])[0]) < 0.02


@pytest.mark.parametrize("gain", [1, 1e5])
def test_a_deep_layer_that_overflows_still_gives_the_cpus_answer(gpu, gain, windows, tmp_path):
    model = seeded("WavLMModel", **LARGE)
    model.encoder.layers[1].feed_forward.output_dense.weight.data *= gain
    model.save_pretrained(tmp_path)
    encoder = find_encoder(f"folder:{tmp_path}@1,3")
    found, used = run_on("cuda", lambda: encoder.embed(windows))
    expected = encoder.embed_on(TorchRuntime(encoder.network()), windows)
    assert used == GPU
    assert error_of(found, expected) < (0.02 if gain == 1 else 1e-5)


def test_only_the_clips_that_overflow_are_done_again(gpu):
    (network, runtime), samples = doubler(), numbers(6)
    samples[[1, 4], 2] = 60_001
    np.testing.assert_array_equal(doubled(runtime, samples, 6), 2 * samples)
    assert network.seen == [(6, True), (2, False)]


def test_odd_batches_are_rounded_up_and_trimmed(gpu):
    network, runtime = doubler()
    np.testing.assert_array_equal(doubled(runtime, numbers(22), 19), 2 * numbers(22))
    assert network.seen == [(20, True), (3, True)]


@pytest.mark.parametrize(("free_mb", "seconds"), [(400, 50), (4000, 500), (80_000, 1000)])
def test_batches_are_sized_to_the_free_memory(free_mb, seconds):
    with pretend_gpu(free_mb):
        assert doubler()[1].batch_s == pytest.approx(seconds)


@pytest.mark.parametrize(
    "error",
    [
        torch.OutOfMemoryError("CUDA out of memory. Tried to allocate 2.00 GiB."),
        RuntimeError("CUDA error: CUBLAS_STATUS_ALLOC_FAILED when calling `cublasCreate(handle)`"),
    ],
)
def test_lack_of_memory_halves_the_batch_for_good(gpu, error):
    network, runtime = doubler()
    network.room, network.error = 5, error
    np.testing.assert_array_equal(doubled(runtime, numbers(35), 16), 2 * numbers(35))
    assert sorted(network.seen) == [(3, True)] + [(4, True)] * 8
    assert runtime.batch_s == pytest.approx(4 * 5)


def test_a_clip_that_does_not_fit_goes_to_the_cpu(gpu):
    network, runtime = doubler()
    network.room, network.error = 0, torch.OutOfMemoryError("CUDA out of memory.")
    np.testing.assert_array_equal(doubled(runtime, numbers(3) + 1e-3, 3), 2 * (numbers(3) + 1e-3))
    assert device_for(1e6) == "cuda"


def fail_at(patch, launches, error):
    launch, count = GpuRuntime._launch, iter(range(1000))

    def failing(*args, **named):
        if next(count) >= launches:
            raise error
        return launch(*args, **named)

    patch.setattr(GpuRuntime, "_launch", failing)


@pytest.mark.parametrize(
    ("launches", "error", "said"),
    [
        (0, torch.OutOfMemoryError("CUDA out of memory. Tried"), "too little free memory"),
        (2, LOST, "torch said: CUDA error: unspecified launch failure. If it"),
    ],
)
def test_a_failure_is_said_once_and_all_is_done_on_the_cpu(
    gpu, windows, caplog, launches, error, said
):
    fail_at(gpu, launches, error)
    encoder = replace(TINY)
    for _ in range(2):
        found, used = run_on("cuda", lambda: encoder.embed(windows))
        np.testing.assert_array_equal(found, TINY.embed(windows))
        assert used == CPU
    (notice,) = [record.message for record in caplog.records if record.name == "voxlens"]
    assert said in notice
    assert "goes on with the CPU" in notice
    assert (device_for(1e6), best_device()) == ("cpu", "cpu")


def test_the_gpu_is_not_blamed_for_what_never_used_it(gpu):
    with pytest.raises(RecursionError):
        run_on("cuda", recurse := lambda: recurse())
    assert run_on("cuda", lambda: 1) == (1, CPU)
    assert device_for(1e6) == "cuda"


def test_a_torch_that_cannot_use_the_card_falls_back(gpu, windows):
    gpu.setattr(device, "GPU", "cuda:99")
    assert device_for(1e6) == "cuda"
    assert run_on("cuda", lambda: replace(TINY).embed(windows))[1] == CPU
    assert device_status.device_status().fault == "The installed torch cannot use this GPU."


def test_embeddings_are_cached_under_the_device_that_made_them(voice, tmp_path, monkeypatch):
    monkeypatch.setenv("VOXLENS_CACHE", str(tmp_path / "cache"))
    soundfile.write(tmp_path / "talk.wav", voice["angry"][:24_000], 16000)

    def heard():
        recordings = [Recording(tmp_path / "talk.wav", "talk.wav", "a")]
        return analyse(recordings, load_recipe("default"), ignore_progress)[0]

    with pretend_gpu() as patch:
        patch.setenv("VOXLENS_DEVICE", "cuda")
        patch.setenv("VOXLENS_CACHE", str(tmp_path / "other"))
        assert heard().arithmetic == GPU
        patch.setenv("VOXLENS_DEVICE", "cpu")
        assert heard().arithmetic == CPU
    with pretend_gpu() as patch:
        patch.setenv("VOXLENS_DEVICE", "cuda")
        fail_at(patch, 0, LOST)
        assert heard().arithmetic == CPU
    with pretend_gpu() as patch:
        patch.setenv("VOXLENS_DEVICE", "cuda")
        patch.setattr(type(TINY), "embed", None)
        assert heard().arithmetic == CPU


@pytest.mark.parametrize(
    ("asked", "seconds", "chosen"),
    [("", 60, "cpu"), ("", 600, "cuda"), (" CPU", 600, "cpu"), ("cuda", 1, "cuda")],
)
def test_the_choice_of_device(gpu, asked, seconds, chosen):
    gpu.setenv("VOXLENS_DEVICE", asked)
    assert device_for(seconds) == chosen


def test_an_unknown_device_is_refused(gpu):
    gpu.setenv("VOXLENS_DEVICE", "tpu")
    with pytest.raises(VoxlensError, match="VOXLENS_DEVICE is 'tpu'"):
        device_for(1)


@pytest.mark.parametrize(
    ("code", "card", "broken"), [(0, "NVIDIA T4", False), (100, "", False), (803, "", True)]
)
def test_what_the_driver_answers(monkeypatch, code, card, broken):
    driver = SimpleNamespace(
        cuInit=lambda _: code,
        cuDeviceGet=lambda *_: 0,
        cuDeviceGetName=lambda name, *_: setattr(name, "value", b"NVIDIA T4") or 0,
    )
    monkeypatch.setattr(ctypes, "CDLL", lambda _: driver)
    status = graphics_card.ask_driver.__wrapped__()
    assert (status.card, "CUDA error 803" in status.notice) == (card, broken)


def test_short_work_leaves_the_driver_alone_and_a_broken_one_is_said_on_stderr(monkeypatch):
    monkeypatch.delenv("VOXLENS_DEVICE", raising=False)
    script = (
        "import sys; from engine.encoders import device, device_status as status\n"
        "status.ask_driver = None; device.device_for(30)\n"
        "status.ask_driver = lambda: status.DeviceStatus(fault='Broken.', detail='Mend it.')\n"
        "print(device.device_for(600), device.best_device(), 'torch' in sys.modules)"
    )
    run = subprocess.run([sys.executable, "-c", script], text=True, capture_output=True, check=True)
    assert run.stdout == "cpu cpu False\n"
    assert run.stderr == "Broken. Voxlens goes on with the CPU. Mend it.\n"


def test_a_real_card_agrees_with_the_cpu(windows):
    if best_device() == "cpu":
        pytest.skip("there is no GPU")
    found, used = run_on("cuda", lambda: replace(TINY).embed(100 * windows))
    assert used == GPU
    assert error_of(found, np.tile(TINY.embed(windows), (100, 1))) < 0.02
