"""Who is speaking, by SpeechBrain's x-vector."""

from pathlib import Path

from engine.encoders.networks import tdnn
from engine.encoders.speaker_vectors import SpeakerEncoder
from engine.encoders.weights import PublishedWeights


def _convert(checkpoint: Path) -> tdnn.Weights:
    from engine.encoders.networks.tdnn_checkpoints import xvector

    return xvector(checkpoint)


XVECTOR = SpeakerEncoder(
    PublishedWeights(
        name="xvector",
        repository="speechbrain/spkrec-xvect-voxceleb",
        revision="56895a2df401be4150a159f3a1c653f00051d477",
        sha256="9d96cafa0ede1a84799b67dc9b5645f31f5b7d094e7e4775e5d5c12547883a93",
        size=16_900_000,
        licence="Apache-2.0",
        filename="embedding_model.ckpt",
    ),
    kind="x-vector",
    width=512,
    convert=_convert,
    network=tdnn.xvector,
)
