"""From windows to what a recipe's head reads."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from engine.classifiers.frames import Frames
from engine.classifiers.layout import Layout
from engine.classifiers.protocol import Features
from engine.classifiers.recipe import Recipe
from engine.classifiers.recipe_tables import WindowSettings
from engine.encoders.embedded import EmbeddedSpeech, embed_frames, embed_windows, side_by_side
from engine.encoders.protocol import Encoder
from engine.segmentation.windows import Window


@dataclass(frozen=True)
class Part:
    """One encoder's share of a recipe's work. Recipes that have a part in common share it."""

    encoder: Encoder | None
    """None for the windows alone, where every encoder hears the whole recording instead."""
    windows: WindowSettings
    framewise: bool = False

    @property
    def width(self) -> int:
        if self.encoder is None:
            return 0
        return (self.framewise and self.encoder.frame_width) or self.encoder.width

    def embed(self, windows: Sequence[Window]) -> EmbeddedSpeech:
        if self.encoder and self.framewise:
            return embed_frames(windows, self.encoder)
        return embed_windows(windows, [self.encoder] if self.encoder else [])


def parts_of(recipe: Recipe) -> list[Part]:
    """The first has the recipe's own windows."""
    encoders, count = recipe.find_encoders(), len(recipe.encoders)
    parts = [
        Part(each, recipe.windows, recipe.head.framewise and each.frame_width is not None)
        for each in encoders[:count]
    ]
    if recipe.speaker and recipe.speaker.source == "recording":
        voices = [Part(each, recipe.windows.whole()) for each in encoders[count:]]
        return (parts or [Part(None, recipe.windows)]) + voices
    return parts + [Part(each, recipe.windows) for each in encoders[count:]]


def layout_of(recipe: Recipe) -> Layout:
    widths = tuple(part.width for part in parts_of(recipe) if part.encoder)
    return Layout(widths, recipe.head.framewise)


def combined(recipe: Recipe, parts: Sequence[EmbeddedSpeech]) -> EmbeddedSpeech:
    """One recording's speech, from what each of `parts_of(recipe)` made of it."""
    if not len(first := parts[0]):
        dropped = recipe.windows.remainder == "drop"
        return replace(first, why_empty=recipe.windows.too_short) if dropped else first
    if recipe.speaker is None:
        return side_by_side(parts)
    count = len(parts) - len(recipe.speaker.encoders)
    voices = np.hstack([part.embeddings for part in parts[count:]])
    if recipe.speaker.source == "recording":
        voices = np.repeat(voices, len(first), axis=0)
    elif recipe.speaker.source == "past":
        seconds = first.speech_s[:, np.newaxis]
        voices = (np.cumsum(voices * seconds, axis=0) / seconds.cumsum(axis=0)).astype(np.float32)
    return side_by_side([*parts[:count], replace(first, embeddings=voices, frames=None)])


def embed_live(recipe: Recipe, windows: Sequence[Window]) -> EmbeddedSpeech:
    """From these windows and no other audio. Not for a recipe that has a `live_obstacle`."""
    assert not recipe.live_obstacle
    if not windows:
        return EmbeddedSpeech()
    return combined(recipe, [part.embed(windows) for part in parts_of(recipe)])


def features_of(
    recipe: Recipe, speech: EmbeddedSpeech, calm: Features | None = None
) -> Features | Frames:
    """`calm` is the baseline's mean embedding, where the model uses one."""
    pooled = speech.embeddings if calm is None else _against(recipe, speech.embeddings, calm)
    if not recipe.head.framewise:
        return pooled
    if speech.frames is None:
        return Frames.single(pooled)
    frames = Frames.of(list(speech.frames))
    return frames if calm is None else frames - (speech.embeddings - pooled)


def _against(recipe: Recipe, embeddings: Features, calm: Features) -> Features:
    features = embeddings - calm if recipe.subtract_baseline else embeddings.copy()
    if recipe.speaker:
        # Taking the baseline off a speaker vector would take the speaker out of it.
        voice = slice(sum(layout_of(recipe).widths[: len(recipe.encoders)]), None)
        source = calm if recipe.speaker.source == "baseline" else embeddings
        features[:, voice] = source[..., voice]
    return features
