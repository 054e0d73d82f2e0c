"""A network's outputs, from its weights as plain arrays."""

from collections.abc import Callable

import numpy as np
import torch
from torch import nn

from engine.classifiers.frames import Frames
from engine.classifiers.heads.neural.inputs import Inputs, network_inputs
from engine.classifiers.probabilities import for_every_class, learnt_classes, softmax
from engine.classifiers.protocol import Features, Parameters, stored
from engine.classifiers.scaling import Scaling
from engine.encoders.device import best_device
from engine.evaluation.target import Target
from engine.evaluation.units import Floats

Build = Callable[[int], nn.Module]
"""Makes an untrained network with so many outputs."""
WEIGHTS = "network."
_ROWS_AT_ONCE = 128


def network_outputs(
    build: Build,
    parameters: Parameters,
    features: Features | Frames,
    target: Target,
    most_frames: int | None,
) -> Floats:
    classes, device = learnt_classes(parameters, target), best_device()
    network = _restored(build, max(1, len(classes)), parameters).to(device)
    scaling = Scaling.read(parameters, features.shape[1])
    if not len(features):
        return np.zeros((0, max(1, len(target.classes))))
    scores = run(network, network_inputs(features, most_frames, device, scaling)[0])
    if target.classes:
        return for_every_class(softmax(scores), classes, target)
    mean, deviation = stored(parameters, "amount", 2)
    return scores * deviation + mean


def run(network: nn.Module, inputs: Inputs) -> Floats:
    network.eval()
    batches = torch.arange(len(inputs), device=inputs.values.device).split(_ROWS_AT_ONCE)
    with torch.no_grad():
        scores = torch.cat([network(*inputs.batch(rows)) for rows in batches])
    return scores.cpu().numpy().astype(np.float64)


def _restored(build: Build, outputs: int, parameters: Parameters) -> nn.Module:
    # Shapes alone, so that a file's settings cannot claim more memory than its arrays fill.
    with torch.device("meta"):
        network = build(outputs)
    state = {}
    for name, blank in network.state_dict().items():
        kind = "f" if blank.is_floating_point() else "i"
        array = stored(parameters, WEIGHTS + name, *blank.shape, kind=kind)
        state[name] = torch.tensor(array, dtype=blank.dtype)
    network.load_state_dict(state, assign=True)
    return network
