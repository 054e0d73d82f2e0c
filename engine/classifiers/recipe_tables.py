"""The tables of a recipe, other than its head."""

import re
from collections.abc import Sequence
from typing import Annotated, Literal, Self

from pydantic import AfterValidator, Field, field_validator, model_validator

from engine.audio.samples import SPEECH_RATE, Samples
from engine.classifiers.protocol import Settings
from engine.encoders.registry import encoder_name
from engine.errors import VoxlensError
from engine.segmentation.consecutive import between_pauses, consecutive_windows
from engine.segmentation.speech import Span
from engine.segmentation.windows import Window, cut_windows, window_over


def _known_encoder(name: str) -> str:
    try:
        return encoder_name(name)
    except VoxlensError as error:
        raise ValueError(str(error).removesuffix(".")) from error


EncoderNames = Annotated[
    tuple[Annotated[str, AfterValidator(_known_encoder)], ...], Field(max_length=8)
]


class WindowSettings(Settings):
    # Whisper hears 30 s at most, and a window is heard with some context.
    seconds: Annotated[float, Field(ge=1, le=29)] = 5.0
    cut: Literal["pauses", "joined", "chunks", "whole"] = "pauses"
    longest_pause: Annotated[float, Field(ge=0, le=10)] = 0.0
    """Under `joined`, longer pauses give way to `gap` seconds of silence."""
    gap: Annotated[float, Field(ge=0, le=1)] = 0.0
    remainder: Literal["keep", "drop"] = "keep"
    level: Literal["normalised", "recorded"] = "normalised"

    @model_validator(mode="after")
    def _settings_that_apply(self) -> Self:
        if self.cut != "joined" and (self.longest_pause or self.gap):
            raise ValueError('longest_pause and gap must be 0 unless cut = "joined"')
        if self.remainder == "drop" and self.cut not in ("joined", "chunks"):
            raise ValueError('remainder = "drop" needs cut = "joined" or "chunks"')
        return self

    def windows_in(self, samples: Samples, speech: Sequence[Span]) -> list[Window]:
        if self.cut == "pauses":
            return cut_windows(samples, speech, self.seconds, self.level == "normalised")
        length = None if self.cut == "whole" else round(self.seconds * SPEECH_RATE)
        return self._consecutive(samples, speech, Span(0, len(samples)), length)

    def live_window(self, samples: Samples, speech: Sequence[Span]) -> list[Window]:
        """All of `speech` as one window, treated as those of a recording are; or none."""
        if not speech:
            return []
        if self.cut == "pauses":
            return [window_over(samples, speech, self.level == "normalised")]
        return self._consecutive(samples, speech, Span(speech[0].start, len(samples)), None)

    def whole(self) -> "WindowSettings":
        return WindowSettings(cut="whole", level=self.level)

    @property
    def too_short(self) -> str:
        """Why a recording gave no window, where the remainder is dropped."""
        return (
            f"It is too short: its speech does not fill one window of {self.seconds:g} s, and "
            "the recipe drops the remainder."
        )

    def in_words(self) -> str:
        """Follows "Speech was detected with Silero VAD"."""
        level = "normalised in level" if self.level == "normalised" else "left at its own level"
        rest = "kept" if self.remainder == "keep" else "dropped"
        cut = f"cut into consecutive windows of {self.seconds:g} s with the remainder {rest}"
        pauses = f"pauses over {self.longest_pause:g} s" if self.longest_pause else "pauses"
        joins = f" and joined by {self.gap:g} s of silence" if self.gap else ""
        how = {
            "pauses": f"cut into windows of up to {self.seconds:g} s",
            "joined": f"cleared of {pauses}{joins}, {cut}",
            "chunks": f"{cut} and the pauses left in",
            "whole": "taken as one window a recording",
        }
        return f"{how[self.cut]}, {level}"

    def _consecutive(
        self, samples: Samples, speech: Sequence[Span], uncut: Span, length: int | None
    ) -> list[Window]:
        longest_pause = round(self.longest_pause * SPEECH_RATE)
        return consecutive_windows(
            samples,
            speech,
            between_pauses(speech, longest_pause) if self.cut == "joined" else [uncut],
            gap=round(self.gap * SPEECH_RATE),
            length=length,
            keep_remainder=self.remainder == "keep",
            normalise=self.level == "normalised",
        )


class SpeakerVectors(Settings):
    """Embeddings of who is speaking, set beside each window's own."""

    encoders: Annotated[EncoderNames, Field(min_length=1)]
    source: Literal["recording", "past", "baseline"] = "past"
    """The whole labelled recording, future included; the mean over its windows so far; or the
    mean over the speaker's calm baseline."""


class BaselineDraws(Settings):
    """Train on each recording against several baselines, drawn from its speaker's calm ones."""

    recordings: Annotated[int, Field(ge=1, le=100)] = 4
    draws: Annotated[int, Field(ge=1, le=64)] = 8


class UsualSplit(Settings):
    """How to evaluate it when nobody says. A column counts only where the table has it."""

    folds: int | str | None = None
    split: str | None = None

    @field_validator("split")
    @classmethod
    def _shares_or_column(cls, split: str | None) -> str | None:
        """Mistyped shares would pass for a column that the table lacks."""
        if split is not None and not re.fullmatch(r".*[^\W\d].*|[\d ]+(/[\d ]+)+", split):
            raise ValueError('give a column, or shares written as "60/15/25"')
        return split
