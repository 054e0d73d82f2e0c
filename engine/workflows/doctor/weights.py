"""Whether the weights are whole, and whether they score. Nothing is downloaded."""

import os
import tempfile
from collections.abc import Iterator

from engine.encoders.registry import DEFAULT_ENCODER, PUBLISHED_MODELS, find_encoder
from engine.encoders.weights import OR_A_PACK, PublishedWeights
from engine.errors import VoxlensError
from engine.locations import installed_weights_folder
from engine.phrases import in_words
from engine.workflows.doctor.results import Check, reinstall
from resources import RESOURCES


def check_checksums() -> Iterator[Check]:
    whole = []
    for name, model in PUBLISHED_MODELS.items():
        if isinstance(weights := model.weights, PublishedWeights) and not weights.missing():
            try:
                weights.verify()
                whole.append(name)
            except VoxlensError as error:
                finding, _, remedy = str(error).partition("differs. ")
                if weights.path.is_relative_to(installed_weights_folder()):
                    remedy = f"Add a model pack that holds {name}. Or: {reinstall('voxlens')}"
                yield Check(name, "problem", f"{finding}differs.", remedy)
    if whole:
        yield Check("Checksums", "ok", f"As published: {in_words(whole, len(whole))}.")


def check_scoring() -> Iterator[Check]:
    from engine.classifiers.model import load_model
    from engine.workflows.embed import embed
    from engine.workflows.predict import predict

    starter = load_model()
    for name in dict.fromkeys([DEFAULT_ENCODER, *starter.card.recipe.encoder_names]):
        if not (encoder := find_encoder(name)).is_prepared() and (need := encoder.weights.need()):
            finding = "It is not on this computer, so nothing can be scored without a network."
            remedy = f"Download it on the Models page, or: {need.remedy.removeprefix('Run: ')}."
            yield Check(encoder.weights.name, "problem", finding, f"{remedy} {OR_A_PACK}")
            return
    calm, clip = sorted((RESOURCES / "demo" / "clips").iterdir())[:2]
    # An answer from the cache would show nothing. This process is the probe's own.
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as os.environ["VOXLENS_CACHE"]:
        try:
            scored = predict([clip], baseline=[calm], model=starter).iloc[0]
            embedded = embed([clip]).iloc[0]
        except VoxlensError as error:
            raise RuntimeError(error) from error
    if not 0 <= scored["score"] <= 1 or embedded["reason"]:
        raise RuntimeError(scored["reason"] or embedded["reason"])
    finding = f"{DEFAULT_ENCODER} runs, and the starter scored a demo clip {scored['score']:.2f}."
    yield Check("Scoring", "ok", finding)
