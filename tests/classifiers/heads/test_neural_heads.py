from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest
import torch

from engine.classifiers.frames import Frames
from engine.classifiers.heads.neural import fitting
from engine.classifiers.heads.neural.convolution import ConvolutionBlock
from engine.classifiers.heads.neural.joins import OuterProduct
from engine.classifiers.layout import Layout
from engine.classifiers.registry import HEADS
from engine.errors import VoxlensError
from tests.classifiers.heads.planted import (
    BINARY,
    NUMBER,
    THREE,
    cohort,
    fit,
    predict,
    quick,
    skill,
)

FUSIONS = ["early", "average", "concatenation", "fuser"]
PAPER_WIDTHS = (512, 768, 1024)


def size(widths, **settings):
    with torch.device("meta"):
        network = HEADS["cnn"](**settings).network(Layout(widths), 1)
    return sum(weights.numel() for weights in network.parameters())


def test_the_papers_networks_span_its_range_of_sizes():
    groups = [group for count in (1, 2, 3) for group in combinations(PAPER_WIDTHS, count)]
    millions = [round(size(group, fusion=f) / 1e6, 1) for group in groups for f in FUSIONS]
    assert (min(millions), max(millions)) == (0.2, 1.1)
    convolutions, projections = 3 * 32 * 4, (63 + 95 + 127) * 32 * 120 + 3 * 120
    dense, output = 3 * 120 * 121 + 120, 121
    assert size(PAPER_WIDTHS, fusion="fuser") == convolutions + projections + dense + output


def test_fuser_is_a_dense_layer_on_the_three_way_outer_product():
    torch.manual_seed(0)
    join, parts = OuterProduct([5, 6, 7], 4, 3, rank=2), [torch.randn(9, n) for n in (5, 6, 7)]
    projected = [
        torch.cat([projection(part), torch.ones(9, 1)], dim=1)
        for projection, part in zip(join.projections, parts, strict=True)
    ]
    factors = [torch.cat([f.weight, f.bias[:, None]], dim=1).view(2, 3, 5) for f in join.factors]
    outer = torch.einsum("bi,bj,bk->bijk", *projected).flatten(1)
    dense = torch.einsum("rui,ruj,ruk->uijk", *factors).flatten(1) / 2
    torch.testing.assert_close(join(parts), outer @ dense.T + join.bias)


def test_the_block_is_torchs_convolution_relu_and_max_pooling():
    torch.manual_seed(0)
    block, features = ConvolutionBlock(4, 3, 5).eval(), torch.randn(11, 42)
    responses = torch.conv1d(features[:, None], block.filters.weight[:, None], block.filters.bias)
    expected = torch.max_pool1d(responses.relu(), 8).transpose(1, 2).flatten(1)
    found = block(features)
    torch.testing.assert_close(found, expected)
    slopes = (torch.autograd.grad(y.square().sum(), block.parameters()) for y in (found, expected))
    torch.testing.assert_close(*slopes)


def test_a_wide_embedding_leaves_the_dense_units_alive():
    torch.manual_seed(0)
    network, features = HEADS["cnn"]().network(Layout((1024,)), 1), torch.randn(64, 1024)
    optimiser = torch.optim.Adam(network.parameters())
    for _ in range(10):
        optimiser.zero_grad()
        (network(features)[:, 0] - features[:, 0]).square().mean().backward()
        optimiser.step()
    assert (network[:3](features) > 0).any(dim=0).sum() > 100


@pytest.mark.parametrize("widths", [(8, 4), (6, 4, 2)])
@pytest.mark.parametrize("fusion", FUSIONS[1:])
@pytest.mark.parametrize(("name", "target"), [("fcn", NUMBER), ("cnn", THREE)])
def test_each_fusion_learns(name, target, fusion, widths):
    head = quick(name, fusion=fusion, projection=16)
    training, testing = (cohort(target, seed=seed, layout=Layout(widths)) for seed in (0, 1))
    assert skill(predict(head, fit(head, training), testing), testing) > 0.7


def test_a_perceptron_predicts_what_its_arrays_say():
    head, training = quick("mlp"), cohort(NUMBER)
    saved = fit(head, training)
    net = {name.removeprefix("network."): array for name, array in saved.items()}
    hidden = (training.features - net["mean"]) / net["scale"] @ net["0.weight"].T + net["0.bias"]
    hidden = (hidden - net["1.running_mean"]) / np.sqrt(net["1.running_var"] + 1e-5)
    output = (hidden * net["1.weight"] + net["1.bias"]).clip(0) @ net["4.weight"][0] + net["4.bias"]
    expected = output * net["amount"][1] + net["amount"][0]
    np.testing.assert_allclose(predict(head, saved, training), expected, rtol=1e-5)


def test_patience_ends_training_and_the_best_epoch_is_kept(monkeypatch):
    epochs, train_once = [], fitting._train_once
    monkeypatch.setattr(fitting, "_train_once", lambda *given: epochs.append(train_once(*given)))
    training = cohort(BINARY)
    stopped = fit(quick("fcn", epochs=200, patience=3, monitor="loss"), training)
    best = int(stopped["chosen"][1])
    assert len(epochs) == best + 3 < 200
    np.testing.assert_equal(fit(quick("fcn", epochs=best, monitor="loss"), training), stopped)


def test_a_falling_loss_breaks_ties_in_recall_but_buys_no_more_epochs():
    training = cohort(BINARY)
    easy = replace(training, features=np.tile(training.labels[:, None], 12).astype("f4"))
    assert fit(quick("fcn", epochs=200, patience=3, learning_rate=1e-3), easy)["chosen"][1] == 4


def test_the_rate_that_works_is_chosen_and_divergence_is_explained():
    training = cohort(NUMBER)
    assert fit(quick("fcn", learning_rate=[1e-7, 0.01, 1e30]), training)["chosen"][0] == 0.01
    with pytest.raises(VoxlensError, match="Lower its learning_rate"):
        fit(quick("fcn", learning_rate=1e30), training)


def test_fitting_leaves_torchs_random_stream_alone():
    before = torch.get_rng_state()
    fit(quick("mlp", epochs=1), cohort(BINARY))
    assert torch.equal(torch.get_rng_state(), before)


def swinging(seed):
    """Only how far the frames swing tells the classes apart: every window's mean is zero."""
    drawn, random = cohort(BINARY), np.random.default_rng(seed)
    windows = [random.normal(0, 1 + 2 * y, (random.integers(4, 12), 3)) for y in drawn.labels]
    frames = Frames.of([window - window.mean(axis=0) for window in windows])
    return replace(drawn, features=frames, layout=Layout((3,), frames=True))


def test_the_transformer_hears_what_pooling_loses_and_ignores_padding():
    head, testing = quick("transformer", epochs=10), swinging(1)
    parameters = fit(head, swinging(0))
    scores = predict(head, parameters, testing)
    assert skill(scores, testing) > 0.8
    short = testing.features.lengths == 4
    np.testing.assert_allclose(
        predict(head, parameters, testing.within(short)), scores[short], 1e-3
    )


def test_a_long_window_has_its_neighbouring_frames_averaged():
    head, training = quick("transformer", epochs=1, frames=4), swinging(0)
    parameters, long = fit(head, training), training.features.values[:12]
    pair = Frames.of([long[:2], long, long.reshape(4, 3, 3).mean(axis=1)])[1:]
    first, second = head.predict(parameters, pair, BINARY, training.layout)
    assert first == pytest.approx(second, abs=1e-5)


def test_frames_behave_as_rows_do():
    windows = [np.arange(2 * n, dtype="f4").reshape(n, 2) + 10 * n for n in (1, 3, 2)]
    chosen = Frames.of(windows)[np.array([2, 0, 2])]
    assert chosen.shape == (3, 2)
    np.testing.assert_array_equal(chosen.means(), [[21, 22], [10, 11], [21, 22]])
    np.testing.assert_array_equal((chosen - chosen.means()).values[:3], [[-1, -1], [1, 1], [0, 0]])
    joined = Frames.joined([chosen[1:], Frames.of(windows)[1:2]])
    np.testing.assert_array_equal(joined.values, np.concatenate([windows[i] for i in (0, 2, 1)]))
    np.testing.assert_array_equal(joined.columns(slice(1, 2)).means(), [[11], [22], [33]])
