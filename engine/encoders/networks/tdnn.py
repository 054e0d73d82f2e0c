"""ECAPA and x-vector, as numpy runs them on the CPU and torch on a GPU.

Time comes before channels, so that every convolution is one matrix product.
"""

from collections.abc import Callable, Mapping, Sequence

from engine.audio.samples import Samples
from engine.encoders.networks import winograd
from engine.encoders.networks.either_array import Array, library_of
from engine.encoders.networks.runtimes import Inputs, Zeros, plain_zeros

Weights = Mapping[str, Array]
Tdnn = Callable[[Weights, Array], Array]
"""From (clips, time, mels) to (clips, width)."""

FFT, _HOP = 400, 160
_RANGE_DB = 80
_BRANCHES = 8


def padded_length(samples: int) -> int:
    """With the silence around a clip that centres a frame on every hop."""
    return (samples // _HOP + 3) * _HOP


def inputs(clips: Sequence[Samples], zeros: Zeros = plain_zeros) -> Inputs:
    """Of one padded length."""
    samples = zeros((len(clips), padded_length(len(clips[0]))))
    for row, clip in zip(samples, clips, strict=True):
        row[FFT // 2 : FFT // 2 + len(clip)] = clip
    return {"samples": samples}


def for_the_cpu(weights: Weights) -> Weights:
    return dict(weights) | {
        name.replace("_weight", "_tiled"): winograd.tiled(each)
        for name, each in weights.items()
        if name.endswith("_weight") and each.shape[1] == winograd.TAPS
    }


def log_mel(weights: Weights, samples: Array) -> Array:
    """In decibels, less each band's mean."""
    xp = library_of(samples)
    hops = samples.reshape(len(samples), -1, _HOP)
    frames = xp.concatenate([hops[:, :-2], hops[:, 1:-1], hops[:, 2:, : FFT - 2 * _HOP]], 2)
    # With any other norm numpy would work in double precision.
    power = abs(xp.fft.rfft(frames * (FFT * weights["window"]), norm="forward")) ** 2
    decibels = 10 * xp.log10((power @ weights["filters"]).clip(1e-10))
    decibels = xp.maximum(decibels, xp.amax(decibels, (1, 2))[:, None, None] - _RANGE_DB)
    return decibels - decibels.mean(1)[:, None]


def ecapa(weights: Weights, states: Array) -> Array:
    states, depths = _layer(weights, "blocks_0", states), []
    for number in (1, 2, 3):
        states = _residual(weights, f"blocks_{number}", states, dilation=number + 1)
        depths.append(states)
    states = _layer(weights, "mfa", library_of(states).concatenate(depths, 2))
    pooled = _normed(weights, "asp_bn", _attended(weights, _in_float32(states)))
    return _product(weights, "fc", pooled)


def xvector(weights: Weights, states: Array) -> Array:
    xp = library_of(states)
    for number, dilation in enumerate((1, 2, 3, 1, 1)):
        states = _convolved(weights, f"blocks_{3 * number}", states, dilation)
        xp.maximum(states, 0.01 * states, out=states)
        states = _normed(weights, f"blocks_{3 * number + 2}", states)
    mean, squares = _spread(_in_float32(states))
    deviation = (squares.sum(1) / (states.shape[1] - 1)) ** 0.5
    # SpeechBrain adds noise of 1e-5 to 9e-5 to each mean, always. This adds their middle.
    return _product(weights, "blocks_16", xp.concatenate([mean + 5e-5, deviation + 1e-5], 1))


def _residual(weights: Weights, name: str, states: Array, dilation: int) -> Array:
    xp = library_of(states)
    inner = _layer(weights, f"{name}_tdnn1", states)
    # Res2Net: each branch after the second also hears the one before it.
    branches = inner.reshape(*inner.shape[:2], _BRANCHES, -1)
    for at in range(1, _BRANCHES):
        heard = branches[:, :, at] + branches[:, :, at - 1] if at > 1 else branches[:, :, at]
        branch = f"{name}_res2net_block_blocks_{at - 1}"
        branches[:, :, at] = _layer(weights, branch, heard, dilation)
    inner = _layer(weights, f"{name}_tdnn2", branches.reshape(inner.shape))
    squeezed = _product(weights, f"{name}_se_block_conv1", inner.mean(1)).clip(0)
    gates = _product(weights, f"{name}_se_block_conv2", squeezed)
    inner *= (1 + xp.tanh(gates / 2))[:, None] / 2  # A sigmoid, which numpy lacks.
    inner += states
    return inner


def _attended(weights: Weights, states: Array) -> Array:
    """Each channel's mean and deviation, over the frames that it attends to."""
    xp, width = library_of(states), states.shape[2]
    mean, squares = _spread(states)
    context = xp.concatenate([mean, squares.mean(1).clip(1e-12) ** 0.5], 1)
    # Every frame hears the same context, so its part of the product is worked out once.
    matrix = weights["asp_tdnn_weight"][:, 0].T
    bias = context @ matrix[width:] + weights["asp_tdnn_bias"]
    hidden = states @ matrix[:width] + bias[:, None]
    hidden = xp.tanh(_normed(weights, "asp_tdnn", hidden.clip(0)))
    # Without its bias, which a softmax over time cancels.
    shares = _in_float32(hidden @ weights["asp_weight"][:, 0].T)
    shares -= xp.amax(shares, 1)[:, None]
    xp.exp(shares, out=shares)
    total = shares.sum(1)
    mean = xp.multiply(shares, states, out=squares).sum(1) / total
    xp.subtract(states, mean[:, None], out=squares)
    squares *= squares
    squares *= shares
    return xp.concatenate([mean, (squares.sum(1) / total).clip(1e-12) ** 0.5], 1)


def _spread(states: Array) -> tuple[Array, Array]:
    """The mean over time, and the squares of the distances from it."""
    mean = states.mean(1)
    squares = states - mean[:, None]
    squares *= squares
    return mean, squares


def _layer(weights: Weights, name: str, states: Array, dilation: int = 1) -> Array:
    states = _convolved(weights, name, states, dilation)
    return _normed(weights, name, library_of(states).clip(states, 0, None, out=states))


def _convolved(weights: Weights, name: str, states: Array, dilation: int) -> Array:
    """The clip is mirrored at its ends."""
    xp, frames, taps = library_of(states), states.shape[1], weights[f"{name}_weight"].shape[1]
    if reach := taps // 2 * dilation:
        before, after = states[:, 1 : reach + 1], states[:, -reach - 1 : -1]
        mirrored = xp.concatenate([xp.flip(before, (1,)), states, xp.flip(after, (1,))], 1)
        if (tiled := weights.get(f"{name}_tiled")) is not None:
            return winograd.convolved(mirrored, tiled, dilation) + weights[f"{name}_bias"]
        shifts = range(0, taps * dilation, dilation)
        states = xp.concatenate([mirrored[:, at : at + frames] for at in shifts], 2)
    return _product(weights, name, states)


def _product(weights: Weights, name: str, states: Array) -> Array:
    matrix = weights[f"{name}_weight"]
    states = states @ matrix.reshape(len(matrix), -1).T
    states += weights[f"{name}_bias"]
    return states


def _normed(weights: Weights, name: str, states: Array) -> Array:
    states *= weights[f"{name}_scale"]
    states += weights[f"{name}_shift"]
    return states


def _in_float32(states: Array) -> Array:
    xp = library_of(states)
    return xp.asarray(states, dtype=xp.float32)
