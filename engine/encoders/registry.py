"""The encoders, by the names that recipes use."""

from engine.encoders import whisper
from engine.encoders.protocol import Encoder
from engine.errors import VoxlensError

DEFAULT_ENCODER = "whisper-tiny"
ENCODERS: dict[str, Encoder] = {
    "whisper-tiny": whisper.TINY,
    "whisper-base": whisper.BASE,
}


def find_encoder(name: str) -> Encoder:
    try:
        return ENCODERS[name.strip().lower()]
    except KeyError:
        raise VoxlensError(
            f"There is no encoder called {name!r}. Choose from: {', '.join(ENCODERS)}."
        ) from None
