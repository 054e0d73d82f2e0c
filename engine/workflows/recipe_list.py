"""The recipes that there are, and what each lacks on this machine."""

from collections.abc import Sequence
from dataclasses import dataclass

from engine.classifiers.recipe import expand_recipes
from engine.files import PathLike
from engine.workflows.listening.readiness import needs_of


@dataclass(frozen=True)
class RecipeSummary:
    name: str
    description: str
    encoders: tuple[str, ...]
    head: str
    needs: dict[str, str]
    """For each encoder that is not on this machine, how to get it."""
    live: bool
    """Whether its models can score a stream."""
    needs_baseline: bool = False
    """Whether it takes calm speech of each speaker as well."""
    split: str | None = None
    """Its own, where that is not cross-validation."""


def list_recipes(names: PathLike | Sequence[PathLike] = "*") -> list[RecipeSummary]:
    """Every shipped recipe, or those that names, files and patterns such as `fuser-*` give."""
    return [
        RecipeSummary(
            recipe.name,
            recipe.description,
            recipe.encoder_names,
            recipe.head.name,
            {name: need.remedy for name, need in needs_of(recipe).items()},
            not recipe.live_obstacle,
            recipe.uses_baseline(False),
            recipe.evaluation.split,
        )
        for recipe in expand_recipes(names)
    ]
