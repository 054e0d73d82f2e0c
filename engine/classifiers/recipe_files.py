"""Recipe files as plain settings: what they extend, and the families that they spell out."""

import os
import re
from fnmatch import fnmatchcase
from functools import cache, reduce
from itertools import product
from math import prod
from pathlib import Path, PureWindowsPath
from typing import Any

from engine.encoders.sources.own_checkpoints import FOLDER
from engine.errors import VoxlensError
from engine.limits import DEEPEST_RECIPE_EXTENSION, MOST_RECIPES_IN_A_FILE
from engine.text import folded
from engine.toml_text import parse_toml, toml_in
from resources import RESOURCES

RECIPE_FORMAT = 1
_SHIPPED = RESOURCES / "recipes"
_DROPPABLE = ("baseline", "evaluation", "speaker", "windows")

Raw = dict[str, Any]


@cache
def shipped() -> dict[str, Raw]:
    """Voxlens's own recipes, then the papers' families."""
    files = [*sorted(_SHIPPED.glob("*.toml")), *sorted(_SHIPPED.glob("papers/*.toml"))]
    return {each["name"]: each for file in files for each in _members(file)}


def settings_of(recipe: str, folder: Path = Path(), depth: int = 0) -> list[Raw]:
    """Of each recipe that a name, a pattern or a file gives, with what it extends filled in."""
    path = folder / recipe
    if depth > DEEPEST_RECIPE_EXTENSION:
        raise VoxlensError(f"{path}: The recipes extend each other in a circle. Break it.")
    members = [each for name, each in shipped().items() if fnmatchcase(name, folded(recipe))]
    # Unlike Path's, it does not raise in a folder that is closed to us.
    if not members and not os.path.isfile(path):  # noqa: PTH113
        own = sorted(file.stem for file in _SHIPPED.glob("*.toml"))
        raise VoxlensError(
            f"There is no recipe called {recipe!r}. Give a TOML file, one of {', '.join(own)}, "
            "or another that `voxlens recipes` lists."
        )
    found: list[Raw] = []
    for member in members or _members(path):
        found += _extended(member, path, depth)
        _check_size(path, len(found))
    if not found:
        raise VoxlensError(f"{path}: Its choices leave no recipe. Add one.")
    return found


def check_format(path: Path, found: object, newest: int) -> None:
    if isinstance(found, int) and found > newest:
        raise VoxlensError(f"{path}: A newer Voxlens wrote this (format {found}). Update Voxlens.")


def _members(path: Path) -> list[Raw]:
    """One recipe for each way to take one entry from every `[[choices]]` table."""
    common: Raw = {"name": path.stem} | parse_toml(toml_in(path), str(path))
    check_format(path, common.get("format"), RECIPE_FORMAT)
    axes, without = common.pop("choices", []), common.get("without", [])
    if not (_all_are(dict, axes) and all(_all_are(dict, [*axis.values()]) for axis in axes)):
        raise VoxlensError(f"{path}: Each entry under [[choices]] must be a table of settings.")
    if not _all_are(str, without):
        raise VoxlensError(f'{path}: `without` must be a list of names, such as ["*-svm"].')
    _check_size(path, prod(map(len, axes)))
    members = []
    for chosen in product(*(axis.items() for axis in axes)):
        layers = [common, *(settings for _, settings in chosen)]
        name = "-".join([str(common["name"]), *(label for label, _ in chosen)])
        if not _matches(name, without):
            told = [str(layer["description"]) for layer in layers if "description" in layer]
            members.append(
                reduce(_merged, layers)
                | {"name": name, "description": " ".join(told), "without": without}
            )
    return members


def _check_size(path: Path, count: int) -> None:
    if count > MOST_RECIPES_IN_A_FILE:
        raise VoxlensError(
            f"{path}: It stands for over {MOST_RECIPES_IN_A_FILE} recipes. Split it."
        )


def _extended(settings: Raw, path: Path, depth: int) -> list[Raw]:
    """Extending a pattern gives a recipe for each match, named by what the pattern left open."""
    own = _with_folders_from(path.parent, settings)
    without = own.pop("without")
    if (parent := own.pop("extends", None)) is None:
        return [_without_dropped(own)]
    # Windows would sign in to a server as soon as someone's recipe named it.
    if not isinstance(parent, str) or PureWindowsPath(parent).anchor:
        raise VoxlensError(f"{path}: `extends` takes a recipe's name, or a path from this folder.")
    inherited, fixed = settings_of(parent, path.parent, depth + 1), re.split(r"[*?\[]", parent)[0]
    extended = []
    for each in inherited:
        name = own["name"]
        if inherited[1:] or fixed != parent:
            name += "-" + each["name"].removeprefix(folded(fixed)).lstrip("-+")
        # The parent's description would name encoders that may have been swapped.
        told = own["description"] or f"A variant of {each['name']}."
        extended.append(_without_dropped(_merged(each, own | {"name": name, "description": told})))
    return [each for each in extended if not _matches(each["name"], without)]


def _matches(name: str, patterns: list[str]) -> bool:
    return any(fnmatchcase(folded(name), folded(pattern)) for pattern in patterns)


def _merged(below: Raw, above: Raw) -> Raw:
    merged = below | above
    for key in below.keys() & above.keys():
        first, second = below[key], above[key]
        # An inherited split would outrank the folds asked for, and another head has other settings.
        if _all_are(dict, [first, second]) and key != "evaluation":
            name = first.get("name", "linear")
            if folded(str(second.get("name", name))) == folded(str(name)):
                merged[key] = first | second
    return merged


def _without_dropped(settings: Raw) -> Raw:
    """TOML has no null, so `speaker = false` drops an inherited table."""
    return {key: own for key, own in settings.items() if own is not False or key not in _DROPPABLE}


def _with_folders_from(folder: Path, settings: Raw) -> Raw:
    """An encoder's folder is relative to the recipe, and a model must find it from anywhere."""
    anchored = dict(settings)
    given = settings.get("encoders")
    if _all_are(str, names := [given] if isinstance(given, str) else given):
        anchored["encoders"] = [_anchored(folder, name) for name in names or ()]
    if isinstance(speaker := settings.get("speaker"), dict):
        anchored["speaker"] = _with_folders_from(folder, speaker)
    return anchored


def _anchored(folder: Path, encoder: str) -> str:
    place = encoder.strip()[len(FOLDER) :].strip()
    if not folded(encoder).startswith(FOLDER) or place[:1] in "~/\\":
        return encoder
    return FOLDER + str((folder / place).absolute())


def _all_are(kind: type, values: object) -> bool:
    return isinstance(values, list) and all(isinstance(value, kind) for value in values)
