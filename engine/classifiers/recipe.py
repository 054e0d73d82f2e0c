"""A method, as a TOML file that names a segmentation, encoders and a head."""

import tomllib
from pathlib import Path
from typing import Annotated, Any

from pydantic import Field, SerializeAsAny, ValidationError, field_validator

from engine.classifiers.linear import LinearHead
from engine.classifiers.protocol import Head, Settings
from engine.classifiers.registry import HEADS
from engine.encoders.protocol import Encoder
from engine.encoders.registry import DEFAULT_ENCODER, ENCODERS, find_encoder
from engine.errors import VoxlensError
from engine.files import PathLike
from engine.text import decode, read_bytes
from resources import RESOURCES

RECIPE_FORMAT = 1
_SHIPPED = RESOURCES / "recipes"


class WindowSettings(Settings):
    # Whisper hears 30 s at most, and a window is heard with some context.
    seconds: Annotated[float, Field(ge=1, le=29)] = 5.0


class BaselineDraws(Settings):
    """Train on each recording against several baselines, drawn from its speaker's calm ones."""

    recordings: Annotated[int, Field(ge=1, le=100)] = 4
    draws: Annotated[int, Field(ge=1, le=64)] = 8


class Recipe(Settings):
    format: int = RECIPE_FORMAT
    name: str
    description: str = ""
    encoders: Annotated[tuple[str, ...], Field(min_length=1)] = (DEFAULT_ENCODER,)
    """Their embeddings are set side by side."""
    windows: WindowSettings = WindowSettings()
    head: SerializeAsAny[Head] = LinearHead()
    baseline: BaselineDraws | None = None

    @field_validator("encoders")
    @classmethod
    def _known_encoders(cls, names: tuple[str, ...]) -> tuple[str, ...]:
        names = tuple(name.strip().lower() for name in names)
        if not set(names) <= set(ENCODERS):
            raise ValueError(f"choose from {', '.join(ENCODERS)}")
        return names

    @field_validator("head", mode="before")
    @classmethod
    def _named_head(cls, settings: Any) -> Any:
        if isinstance(settings, Head):
            return settings
        name = str(settings.get("name", "")).strip().lower() if isinstance(settings, dict) else ""
        if name not in HEADS:
            raise ValueError(f"give a [head] table whose name is one of {', '.join(HEADS)}")
        return HEADS[name].model_validate(settings | {"name": name})

    def find_encoders(self) -> list[Encoder]:
        return [find_encoder(name) for name in self.encoders]


def recipe_names() -> list[str]:
    return sorted(file.stem for file in _SHIPPED.glob("*.toml"))


def load_recipe(recipe: PathLike) -> Recipe:
    """A shipped recipe by its name, or anyone's by its path."""
    name = str(recipe).strip().lower()
    path = _SHIPPED / f"{name}.toml" if name in recipe_names() else Path(recipe)
    if not path.is_file():
        raise VoxlensError(
            f"There is no recipe called {str(recipe)!r}. Give a TOML file, or one of: "
            f"{', '.join(recipe_names())}."
        )
    try:
        settings = tomllib.loads(decode(read_bytes(path)))
        check_format(path, settings.get("format"), RECIPE_FORMAT)
        return Recipe.model_validate({"name": path.stem} | settings)
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise VoxlensError(f"{path}: This is not valid TOML: {error}. Correct it.") from error
    except ValidationError as error:
        raise VoxlensError(f"{path}: {first_fault(error)}. Correct the recipe.") from error


def check_format(path: Path, found: object, newest: int) -> None:
    if isinstance(found, int) and found > newest:
        raise VoxlensError(f"{path}: A newer Voxlens wrote this (format {found}). Update Voxlens.")


def first_fault(error: ValidationError) -> str:
    fault = error.errors()[0]
    message = "no such setting" if fault["type"] == "extra_forbidden" else fault["msg"]
    return f"{'.'.join(map(str, fault['loc']))}: {message.removeprefix('Value error, ')}"
