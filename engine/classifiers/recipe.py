"""A method, as a TOML file that names a segmentation, encoders and a head."""

from collections.abc import Sequence
from os import PathLike as FilePath
from typing import Annotated, Any, Literal, Self

from pydantic import Field, SerializeAsAny, ValidationError, field_validator, model_validator

from engine.classifiers.heads.linear import LinearHead
from engine.classifiers.protocol import Head, Settings, named_head
from engine.classifiers.recipe_files import RECIPE_FORMAT, settings_of, shipped
from engine.classifiers.recipe_tables import (
    BaselineDraws,
    EncoderNames,
    SpeakerVectors,
    UsualSplit,
    WindowSettings,
)
from engine.classifiers.registry import HEADS
from engine.encoders.protocol import Encoder
from engine.encoders.registry import DEFAULT_ENCODER, find_encoder
from engine.errors import VoxlensError
from engine.files import PathLike


class Recipe(Settings):
    format: int = RECIPE_FORMAT
    name: str
    description: str = ""
    encoders: EncoderNames = (DEFAULT_ENCODER,)
    """Their embeddings are set side by side, and then the speaker vectors."""
    windows: WindowSettings = WindowSettings()
    head: SerializeAsAny[Head] = LinearHead()
    baseline: BaselineDraws | None = None
    simulated_rooms: Annotated[int, Field(ge=0, le=32)] = 0
    """Train on each recording in this many other rooms too."""
    speaker: SpeakerVectors | None = None
    subtract_baseline: bool = True
    """Where the cohort has baselines."""
    aggregate: Literal["mean", "vote"] = "mean"
    """How a recording's windows make its score. Amounts are always averaged."""
    evaluation: UsualSplit = UsualSplit()

    @field_validator("head", mode="before")
    @classmethod
    def _named_head(cls, settings: Any) -> Any:
        return named_head(settings, HEADS)

    @model_validator(mode="after")
    def _parts_that_fit(self) -> Self:
        if not self.encoder_names:
            raise ValueError("name at least one encoder, in `encoders` or under [speaker]")
        if self.baseline and not self.uses_baseline(True):
            raise ValueError("[baseline] draws baselines, but the other settings use none")
        self.head.check_encoders(len(self.encoder_names))
        return self

    @property
    def encoder_names(self) -> tuple[str, ...]:
        return self.encoders + (self.speaker.encoders if self.speaker else ())

    @property
    def varies_examples(self) -> bool:
        """Whether it trains on more than the recordings as they are scored."""
        return bool(self.baseline or self.simulated_rooms)

    def find_encoders(self) -> list[Encoder]:
        return [find_encoder(name) for name in self.encoder_names]

    def uses_baseline(self, marked: bool) -> bool:
        """Whether its models need a baseline, given whether the cohort marks any."""
        subtracts = self.subtract_baseline and bool(self.encoders)
        takes_voice = self.speaker is not None and self.speaker.source == "baseline"
        return takes_voice or (subtracts and (marked or self.baseline is not None))

    @property
    def live_obstacle(self) -> str:
        """Why its models cannot score a stream, or nothing."""
        if self.speaker and self.speaker.source == "recording":
            return (
                "It takes its speaker vector from the whole recording, which has not been heard "
                'yet. Train it with source = "past" or "baseline" under [speaker].'
            )
        return ""

    @property
    def sharing_caution(self) -> str:
        """What to know before passing on one of its models, or nothing."""
        if self.head.keeps_embeddings:
            return (
                "The model file holds embeddings of its training speech, which can identify "
                "voices. Share it only with those who may have the recordings."
            )
        return ""


def recipe_names() -> list[str]:
    return list(shipped())


def load_recipe(recipe: "PathLike | Recipe") -> Recipe:
    """A shipped recipe by its name, or anyone's by its path."""
    first, *others = expand_recipes([recipe])
    if others:
        raise VoxlensError(
            f"{recipe} stands for {len(others) + 1} recipes, and one is needed here. Name one, "
            f"such as {first.name}, or give a file with no [[choices]]."
        )
    return first


def expand_recipes(names: "PathLike | Recipe | Sequence[PathLike | Recipe]") -> list[Recipe]:
    """Each recipe, once, that names, patterns such as `fuser-*` and files stand for."""
    by_name: dict[str, Recipe] = {}
    for given in [names] if isinstance(names, str | FilePath | Recipe) else names:
        for recipe in [given] if isinstance(given, Recipe) else _matching(str(given)):
            if by_name.setdefault(recipe.name, recipe) != recipe:
                raise VoxlensError(f"Two recipes are called {recipe.name!r}. Rename one.")
    return list(by_name.values())


def _matching(given: str) -> list[Recipe]:
    try:
        return [Recipe.model_validate(each) for each in settings_of(given)]
    except ValidationError as error:
        raise VoxlensError(f"{given}: {first_fault(error)}. Correct the recipe.") from error


def first_fault(error: ValidationError) -> str:
    fault = error.errors()[0]
    message = "no such setting" if fault["type"] == "extra_forbidden" else fault["msg"]
    place = ".".join(map(str, fault["loc"]))
    return ": ".join(filter(None, [place, message.removeprefix("Value error, ")]))
