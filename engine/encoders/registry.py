"""The encoders by the names that recipes use, and every model that has weights to fetch."""

from collections.abc import Mapping
from typing import TypeVar

from engine.encoders import transcriber, whisper
from engine.encoders.ecapa import ECAPA
from engine.encoders.protocol import Encoder
from engine.encoders.weights import PublishedModel
from engine.errors import VoxlensError

Entry = TypeVar("Entry")

DEFAULT_ENCODER = "whisper-tiny"
ENCODERS: dict[str, Encoder] = {
    "whisper-tiny": whisper.TINY,
    "whisper-base": whisper.BASE,
}
DEFAULT_TRANSCRIBER = "transcriber-base"
TRANSCRIBERS = {
    each.weights.name: each for each in (transcriber.TINY, transcriber.BASE, transcriber.SMALL)
}
PUBLISHED_MODELS: dict[str, PublishedModel] = {**ENCODERS, "ecapa": ECAPA, **TRANSCRIBERS}


def find_encoder(name: str) -> Encoder:
    return _find(name, ENCODERS, "encoder")


def find_transcriber(name: str) -> transcriber.Transcriber:
    return _find(name, TRANSCRIBERS, "transcriber")


def find_published_model(name: str) -> PublishedModel:
    return _find(name, PUBLISHED_MODELS, "model")


def _find(name: str, entries: Mapping[str, Entry], kind: str) -> Entry:
    try:
        return entries[name.strip().lower()]
    except KeyError:
        raise VoxlensError(
            f"There is no {kind} called {name!r}. Choose from: {', '.join(entries)}."
        ) from None
