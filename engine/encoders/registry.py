"""The encoders by the names that recipes use, and every model that `voxlens models` lists.

An encoder's name is one of ENCODERS, `hub:org/name` or `folder:PATH`. A layered one may be followed
by `@LAYERS` (`2-6`, `1,3`, `all`, `last`), and that by `:mean`. Papers mostly use `@last:mean`.
"""

from collections.abc import Mapping
from dataclasses import replace
from functools import lru_cache
from typing import Any, TypeVar

from engine.encoders import byols, smile, transcriber, wav2vec, whisper
from engine.encoders.ecapa import ECAPA
from engine.encoders.emohubert import EMOHUBERT
from engine.encoders.layered import LayeredEncoder
from engine.encoders.layers import Layers, parse_layers
from engine.encoders.protocol import Encoder
from engine.encoders.resemblyzer import RESEMBLYZER
from engine.encoders.sources.own_checkpoints import (
    FOLDER,
    HUB,
    FolderCheckpoint,
    HubCheckpoint,
    OwnEncoder,
)
from engine.encoders.trillsson import TRILLSSON4
from engine.encoders.voice_measures import VOICE_MEASURES
from engine.encoders.weights import PublishedModel
from engine.encoders.xvector import XVECTOR
from engine.errors import VoxlensError

Entry = TypeVar("Entry")

DEFAULT_ENCODER = "whisper-tiny"
_ENCODERS: tuple[Encoder, ...] = (
    whisper.TINY,
    whisper.BASE,
    whisper.SMALL,
    whisper.MEDIUM,
    wav2vec.WAV2VEC2,
    wav2vec.HUBERT,
    wav2vec.WAVLM,
    EMOHUBERT,
    ECAPA,
    XVECTOR,
    RESEMBLYZER,
    byols.BYOLS,
    byols.BYOLS_ALPHA_2,
    TRILLSSON4,
    smile.EGEMAPS,
    smile.COMPARE,
    VOICE_MEASURES,
)
ENCODERS = {each.weights.name: each for each in _ENCODERS}
DEFAULT_TRANSCRIBER = "transcriber-base"
TRANSCRIBERS = {
    each.weights.name: each for each in (transcriber.TINY, transcriber.BASE, transcriber.SMALL)
}
PUBLISHED_MODELS: dict[str, PublishedModel] = {**ENCODERS, **TRANSCRIBERS}
_OTHERS = f", or give {HUB}ORG/NAME or {FOLDER}PATH"


def encoder_name(name: str) -> str:
    """In its one spelling, or a VoxlensError. The model itself need not be on this machine."""
    encoder, layers = _parse(name)
    return encoder.weights.name + (f"@{layers}" if layers else "")


def find_encoder(name: str) -> Encoder:
    """It uses no network."""
    encoder, layers = _parse(name)
    if not isinstance(encoder, LayeredEncoder):
        return encoder
    return _kept(replace(encoder, layers=layers) if layers else encoder)


def find_transcriber(name: str) -> transcriber.Transcriber:
    return _find(name, TRANSCRIBERS, "transcriber")


def find_published_model(name: str) -> PublishedModel:
    if "@" in name or ":" in name:
        return find_encoder(name)
    return _find(name, PUBLISHED_MODELS, "model", _OTHERS)


@lru_cache(maxsize=8)
def _kept(encoder: LayeredEncoder[Any]) -> Encoder:
    """The first that equalled it, since an encoder holds its network once it has run."""
    return encoder


def _parse(name: str) -> tuple[Encoder, Layers | None]:
    stem, at, choice = name.strip().rpartition("@")
    layers = parse_layers(choice) if at else None
    # A path may have an @ of its own.
    if not at or (not layers and stem.lower().startswith(FOLDER)):
        return _whole(name.strip()), None
    encoder = _whole(stem.strip())
    if not isinstance(encoder, LayeredEncoder):
        raise VoxlensError(f"{encoder.weights.name} has no layers to choose. Leave out @{choice}.")
    if not layers:
        raise VoxlensError(
            f"{name!r} chooses no layers. After the @, write 2-6, 1,3, all or last, and add :mean "
            "for the plain mean over time."
        )
    if not isinstance(encoder.weights, FolderCheckpoint):
        layers.among(encoder.weights.shape.blocks, encoder.weights.name)
    return encoder, layers


def _whole(name: str) -> Encoder:
    place = name.partition(":")[2].strip()
    if name.lower().startswith(HUB):
        return OwnEncoder(HubCheckpoint(place))
    if name.lower().startswith(FOLDER):
        folder = FolderCheckpoint(place)
        is_byols = not folder.need() and byols.holds_byols(folder)
        return byols.OwnByols(folder) if is_byols else OwnEncoder(folder)
    return _find(name, ENCODERS, "encoder", _OTHERS)


def _find(name: str, entries: Mapping[str, Entry], kind: str, others: str = "") -> Entry:
    try:
        return entries[name.strip().lower()]
    except KeyError:
        raise VoxlensError(
            f"There is no {kind} called {name!r}. Choose from: {', '.join(entries)}{others}."
        ) from None
