"""Having a recipe's encoders at hand, or saying what it lacks, before any slow work."""

from collections.abc import Sequence

from engine.classifiers.recipe import Recipe
from engine.encoders.weights import Need
from engine.errors import MissingWeightsError
from engine.phrases import counted
from engine.progress import Progress


def needs_of(recipe: Recipe) -> dict[str, Need]:
    """What each of its encoders lacks on this machine. Asking needs no network."""
    encoders = zip(recipe.encoder_names, recipe.find_encoders(), strict=True)
    return {name: need for name, encoder in encoders if (need := encoder.weights.need())}


def check_obtainable(recipes: Sequence[Recipe]) -> None:
    """Refuses, all at once, whatever Voxlens cannot download by itself."""
    lacking: dict[str, tuple[Need, list[Recipe]]] = {}
    for recipe in recipes:
        for name, need in needs_of(recipe).items():
            if need.kind != "download":
                lacking.setdefault(name, (need, []))[1].append(recipe)
    if lacking:
        raise MissingWeightsError(
            "\n".join(_lack(own, name, need.remedy) for name, (need, own) in lacking.items())
        )


def prepare_encoders(recipes: Sequence[Recipe], progress: Progress) -> None:
    """Nothing is downloaded for recipes that could not run anyway."""
    check_obtainable(recipes)
    for recipe in recipes:
        for name, encoder in zip(recipe.encoder_names, recipe.find_encoders(), strict=True):
            try:
                encoder.prepare(progress)
            except MissingWeightsError as error:
                users = [each for each in recipes if name in each.encoder_names]
                raise MissingWeightsError(_lack(users, name, str(error))) from error


def _lack(recipes: Sequence[Recipe], encoder: str, remedy: str) -> str:
    others = f" and {counted(len(recipes) - 1, 'other')} need" if recipes[1:] else " needs"
    return f"The recipe {recipes[0].name}{others} the encoder {encoder}. {remedy}"
