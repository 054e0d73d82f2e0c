"""Runs every paper's recipe on real speech, with seeded weights where the real ones are absent.

    python -m tests.recipes.seeded_run ../shared/data/emodb [PATTERN...]

It shows that each path works from the published file layout to a score, and nothing of accuracy.
Networks train for two epochs. The weights and the cache live in a temporary folder.
"""

import hashlib
import os
import sys
import tempfile
from dataclasses import replace
from importlib.util import find_spec
from pathlib import Path

import numpy as np
import safetensors.torch
import torch

from engine.classifiers.recipe import expand_recipes
from engine.encoders.byols import PublishedHybridByols
from engine.encoders.networks.byols_shape import ByolsShape
from engine.encoders.registry import ENCODERS
from engine.encoders.sources.byols import PublishedByols
from engine.encoders.weights import sha256_of
from engine.study.recordings import Columns
from engine.workflows.evaluating import testbed
from engine.workflows.listening.readiness import needs_of
from tests.encoders import test_byols, test_speaker_vectors, test_trillsson, toy_models
from tests.recipes.takes import brief, write_takes


def seed_weights(folder):
    for name, (encoder, mels, build) in test_speaker_vectors.NETWORKS.items():
        torch.manual_seed(0)
        network, file = build(), folder / f"{name}.ckpt"
        with torch.no_grad():
            for module in network.modules():
                module.momentum = None
            network(10 * torch.randn(4, 50, mels))
        torch.save(network.state_dict(), file)
        ENCODERS[name] = replace(encoder, weights=replace(encoder.weights, sha256=sha256_of(file)))
        ENCODERS[name].weights.add(file)

    torch.save(state := test_byols.seeded(), file := folder / "byols.pth")
    blob = hashlib.sha1(b"blob %d\0" % file.stat().st_size + file.read_bytes()).hexdigest()
    ENCODERS["byols"] = PublishedHybridByols(PublishedByols(blob))
    ENCODERS["byols"].weights.add(file)
    (own := ENCODERS["byols-alpha2"].weights.folder.path).mkdir()
    safetensors.torch.save_file(state, own / "model.safetensors")
    (own / "config.json").write_text(ByolsShape().model_dump_json())

    toy_models.seeded("HubertModel").save_pretrained(ENCODERS["emohubert"].weights.folder.path)
    if find_spec("tensorflow"):
        test_trillsson.save_seeded(folder / "trillsson")
        ENCODERS["trillsson4"].weights.add(folder / "trillsson")


def run_all(emodb, patterns, folder):
    os.environ.update(VOXLENS_WEIGHTS=str(folder / "weights"), VOXLENS_CACHE=str(folder / "cache"))
    seed_weights(folder)
    write_takes(emodb, folder).to_csv(table := folder / "takes.csv", index=False)
    recipes = []
    for recipe in expand_recipes(patterns):
        if needs := needs_of(recipe):
            print(f"{recipe.name}: not run, since it needs {', '.join(needs)}")
        else:
            recipes.append(brief(recipe))
    bed = testbed.prepare_testbed(
        table, recipes, target="stress", split="60/15/25", columns=Columns()
    )
    for recipe in recipes:
        scored = testbed.run_on(bed, recipe).scored
        assert np.isfinite(scored.scores[scored.tested()]).all(), recipe.name
        print(f"{recipe.name}: {scored.tested().sum()} recordings scored", flush=True)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        chosen = sys.argv[2:] or ["confounds-*", "stress-*", "fuser-*"]
        run_all(Path(sys.argv[1]), chosen, Path(temporary))
