"""The one training loop of the neural heads."""

import math
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor, nn

from engine.classifiers.heads.neural.inputs import Inputs, network_inputs
from engine.classifiers.heads.neural.scoring import WEIGHTS, Build, run
from engine.classifiers.heads.schedule import Schedule
from engine.classifiers.inner_splits import inner_holdout
from engine.classifiers.protocol import Parameters
from engine.classifiers.scaling import amount_scale
from engine.classifiers.search import fault, middle, values_of
from engine.classifiers.training import Training
from engine.encoders.device import best_device
from engine.errors import VoxlensError

_ONE_AT_A_TIME = threading.Lock()
"""torch has one random stream for all threads."""


@dataclass(frozen=True)
class _Side:
    inputs: Inputs
    truth: Tensor
    """Classes as output columns, or standardised amounts."""
    weights: Tensor


@dataclass(frozen=True)
class _Epoch:
    fault: tuple[float, float]
    rate: float
    number: int
    weights: Parameters


def fit_network(
    build: Build, schedule: Schedule, training: Training, most_frames: int | None
) -> Parameters:
    device, classes = best_device(), training.classes
    held = inner_holdout(training, schedule.inner_folds) if schedule.patience else None
    fitted = training if held is None else training.within(~held)
    mean, deviation = amount_scale(fitted)

    def side(part: Training, inputs: Inputs) -> _Side:
        amounts = ((part.labels - mean) / deviation).astype(np.float32)
        truth = np.searchsorted(classes, part.labels) if len(classes) else amounts
        weights = torch.tensor(part.unit_weights, dtype=torch.float32, device=device)
        return _Side(inputs, torch.tensor(truth, device=device), weights)

    inputs, scaling = network_inputs(fitted.features, most_frames, device, None)
    learning, judging = side(fitted, inputs), None
    rates = [middle(schedule.learning_rate)]
    if held is not None:
        part = training.within(held)
        judging = side(part, network_inputs(part.features, most_frames, device, scaling)[0])
        rates = values_of(schedule.learning_rate)
    results = []
    for rate in rates:
        with _seeded(training.seed, device):
            network = build(max(1, len(classes))).to(device)
            results.append(_best_epoch(network, schedule, rate, learning, judging))
    best = min(filter(None, results), key=lambda epoch: epoch.fault, default=None)
    if best is None:
        raise VoxlensError(
            "The recipe's network could not be trained: its outputs grew without limit. "
            "Lower its learning_rate."
        )
    return (scaling.arrays() | best.weights) | {
        "classes": classes,
        "amount": np.array([mean, deviation]),
        "chosen": np.array([best.rate, best.number]),
    }


def _best_epoch(
    network: nn.Module, schedule: Schedule, rate: float, learning: _Side, judging: _Side | None
) -> _Epoch | None:
    """The last where no speakers are held out, and None where training diverges at once."""
    optimiser = torch.optim.Adam(
        network.parameters(), rate, weight_decay=schedule.weight_decay, fused=True
    )
    best, last_gain = None, 0
    for number in range(1, schedule.epochs + 1):
        _train_once(network, optimiser, learning, schedule.batch)
        if judging is None and number < schedule.epochs:
            continue
        side = judging or learning
        scores = run(network, side.inputs)
        if not np.isfinite(scores).all():
            break
        truth, weights = side.truth.cpu().numpy(), side.weights.cpu().numpy().astype(np.float64)
        found = fault(scores, truth, weights, schedule.monitor)
        if best is None or found < best.fault:
            # The loss may break a tie in recall, but buys no more epochs: it can fall for ever.
            by_recall = schedule.monitor == "recall" and truth.dtype.kind != "f"
            if best is None or not by_recall or found[0] < best.fault[0]:
                last_gain = number
            best = _Epoch(found, rate, number, _weights(network))
        if number - last_gain >= schedule.patience:
            break
    return best


def _train_once(
    network: nn.Module, optimiser: torch.optim.Optimizer, side: _Side, batch: int
) -> None:
    network.train()
    order = torch.randperm(len(side.inputs)).to(side.truth.device)
    # Batches of even size, since a last one of a row or two would upset batch normalisation.
    for rows in order.tensor_split(math.ceil(len(order) / batch)):
        scores, truth = network(*side.inputs.batch(rows)), side.truth[rows]
        if truth.is_floating_point():
            losses = (scores[:, 0] - truth) ** 2
        else:
            losses = nn.functional.cross_entropy(scores, truth, reduction="none")
        optimiser.zero_grad()
        (losses * side.weights[rows]).mean().backward()
        optimiser.step()


def _weights(network: nn.Module) -> Parameters:
    state = network.state_dict()
    return {WEIGHTS + name: tensor.cpu().numpy().copy() for name, tensor in state.items()}


@contextmanager
def _seeded(seed: int, device: str) -> Iterator[None]:
    """Leaves the caller's random stream as it was."""
    devices = [torch.cuda.current_device()] if device == "cuda" else []
    with _ONE_AT_A_TIME, torch.random.fork_rng(devices), torch.enable_grad():
        torch.manual_seed(seed)
        yield
