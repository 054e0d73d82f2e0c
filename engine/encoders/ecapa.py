"""Who is speaking, by SpeechBrain's ECAPA-TDNN."""

from pathlib import Path

from engine.encoders.networks import tdnn
from engine.encoders.speaker_vectors import SpeakerEncoder
from engine.encoders.weights import PublishedWeights


def _convert(checkpoint: Path) -> tdnn.Weights:
    from engine.encoders.networks.tdnn_checkpoints import ecapa

    return ecapa(checkpoint)


ECAPA = SpeakerEncoder(
    PublishedWeights(
        name="ecapa",
        repository="speechbrain/spkrec-ecapa-voxceleb",
        revision="0f99f2d0ebe89ac095bcc5903c4dd8f72b367286",
        sha256="0575cb64845e6b9a10db9bcb74d5ac32b326b8dc90352671d345e2ee3d0126a2",
        size=83_316_686,
        licence="Apache-2.0",
        filename="embedding_model.ckpt",
    ),
    kind="ECAPA-TDNN",
    width=192,
    convert=_convert,
    network=tdnn.ecapa,
)
