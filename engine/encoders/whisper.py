"""Whisper's encoder, cut short: its early blocks carry the voice, its late ones the words."""

from engine.encoders.layered import LayeredEncoder
from engine.encoders.networks.architectures import WhisperShape
from engine.encoders.sources.checkpoints import PublishedCheckpoint


def _whisper(
    name: str, revision: str, sha256: str, size: int, width: int, blocks: int
) -> LayeredEncoder[PublishedCheckpoint]:
    shape = WhisperShape(
        d_model=width,
        encoder_layers=blocks,
        encoder_attention_heads=width // 64,
        encoder_ffn_dim=4 * width,
    )
    return LayeredEncoder(
        PublishedCheckpoint(name, f"openai/{name}", revision, sha256, size, "MIT", shape=shape)
    )


TINY = _whisper(
    "whisper-tiny",
    revision="169d4a4341b33bc18d8881c4b69c2e104e1cc0af",
    sha256="7ebd0e69e78190ffe1438491fa05cc1f5c1aa3a4c4db3bc1723adbb551ea2395",
    size=151_061_672,
    width=384,
    blocks=4,
)
BASE = _whisper(
    "whisper-base",
    revision="e37978b90ca9030d5170a5c07aadb050351a65bb",
    sha256="07cadb9f25677c8d50df603e66a98fbd842cce45047139baeb16e6219a1e807b",
    size=290_403_936,
    width=512,
    blocks=6,
)
SMALL = _whisper(
    "whisper-small",
    revision="973afd24965f72e36ca33b3055d56a652f456b4d",
    sha256="1d7734884874f1a1513ed9aa760a4f8e97aaa02fd6d93a3a85d27b2ae9ca596b",
    size=966_995_080,
    width=768,
    blocks=12,
)
MEDIUM = _whisper(
    "whisper-medium",
    revision="abdf7c39ab9d0397620ccaea8974cc764cd0953e",
    sha256="62f73550fa6db24b0c6f6c5962bd0dae80fa644e93cde9cd9c3792971b47fd28",
    size=3_055_544_304,
    width=1024,
    blocks=24,
)
