"""Recipe files as plain settings: what they extend, and the families that they spell out."""

import tomllib
from fnmatch import fnmatchcase
from functools import cache, reduce
from itertools import product
from math import prod
from pathlib import Path
from typing import Any

from engine.errors import VoxlensError
from engine.text import decode, read_bytes
from resources import RESOURCES

RECIPE_FORMAT = 1
MOST_IN_A_FAMILY = 200
_SHIPPED = RESOURCES / "recipes"
_DEEPEST = 8
_FOLDER = "folder:"

Raw = dict[str, Any]


@cache
def shipped() -> dict[str, Raw]:
    """Voxlens's own recipes, then the papers' families."""
    files = [*sorted(_SHIPPED.glob("*.toml")), *sorted(_SHIPPED.glob("papers/*.toml"))]
    return {each["name"]: each for file in files for each in _members(file)}


def settings_of(recipe: str, folder: Path = Path(), depth: int = 0) -> list[Raw]:
    """Of a shipped recipe, or of each recipe in a file, with what it extends filled in."""
    if depth > _DEEPEST:
        raise VoxlensError(f"{folder / recipe}: The recipes extend each other in a circle.")
    name, path = recipe.strip().lower(), folder / recipe
    if name in shipped():
        return [_extended(shipped()[name], _SHIPPED / name, depth)]
    if not path.is_file():
        own = [each for each in shipped() if (_SHIPPED / f"{each}.toml").exists()]
        raise VoxlensError(
            f"There is no recipe called {recipe!r}. Give a TOML file, one of {', '.join(own)}, "
            "or another that `voxlens recipes` lists."
        )
    return [_extended(each, path, depth) for each in _members(path)]


def check_format(path: Path, found: object, newest: int) -> None:
    if isinstance(found, int) and found > newest:
        raise VoxlensError(f"{path}: A newer Voxlens wrote this (format {found}). Update Voxlens.")


def _members(path: Path) -> list[Raw]:
    """One recipe for each way to take one entry from every `[[choices]]` table."""
    try:
        common = {"name": path.stem} | tomllib.loads(decode(read_bytes(path)))
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise VoxlensError(f"{path}: This is not valid TOML: {error}. Correct it.") from error
    check_format(path, common.get("format"), RECIPE_FORMAT)
    axes, without = common.pop("choices", []), common.pop("without", [])
    if not (_all_are(dict, axes) and all(_all_are(dict, [*axis.values()]) for axis in axes)):
        raise VoxlensError(f"{path}: Each entry under [[choices]] must be a table of settings.")
    if not _all_are(str, without):
        raise VoxlensError(f'{path}: `without` must be a list of names, such as ["*-svm"].')
    if prod(map(len, axes)) > MOST_IN_A_FAMILY:
        raise VoxlensError(f"{path}: The choices give over {MOST_IN_A_FAMILY} recipes. Split it.")
    members = []
    for chosen in product(*(axis.items() for axis in axes)):
        layers = [common, *(settings for _, settings in chosen)]
        name = "-".join([str(common["name"]), *(label for label, _ in chosen)])
        if not any(fnmatchcase(name, pattern) for pattern in without):
            told = [str(layer["description"]) for layer in layers if "description" in layer]
            members.append(reduce(_merged, layers) | {"name": name, "description": " ".join(told)})
    if not members:
        raise VoxlensError(f"{path}: Its choices leave no recipe. Add one.")
    return members


def _extended(settings: Raw, path: Path, depth: int) -> Raw:
    own = _with_folders_from(path.parent, settings)
    if (parent := own.pop("extends", None)) is None:
        return own
    inherited, *others = settings_of(str(parent), path.parent, depth + 1)
    if others:
        raise VoxlensError(f"{path}: It extends {parent}, which is a family. Extend one recipe.")
    # The parent's description would name encoders that may have been swapped.
    return _merged(inherited, own | {"description": own["description"] or f"After {parent}."})


def _merged(below: Raw, above: Raw) -> Raw:
    merged = below | above
    for key in below.keys() & above.keys():
        first, second = below[key], above[key]
        # Another head has other settings, so it starts afresh.
        if _all_are(dict, [first, second]) and second.get("name") in (None, first.get("name")):
            merged[key] = first | second
    return {key: value for key, value in merged.items() if not _removed(key, value)}


def _removed(key: str, value: object) -> bool:
    """TOML has no null, so `speaker = false` drops an inherited table."""
    return value is False and key in ("speaker", "baseline", "evaluation")


def _with_folders_from(folder: Path, settings: Raw) -> Raw:
    """An encoder's folder is relative to the recipe, and a model must find it from anywhere."""
    anchored = dict(settings)
    if _all_are(str, names := settings.get("encoders")):
        anchored["encoders"] = [
            _FOLDER + str((folder / Path(name[len(_FOLDER) :]).expanduser()).absolute())
            if name.lower().startswith(_FOLDER)
            else name
            for name in names or ()
        ]
    if isinstance(speaker := settings.get("speaker"), dict):
        anchored["speaker"] = _with_folders_from(folder, speaker)
    return anchored


def _all_are(kind: type, values: object) -> bool:
    return isinstance(values, list) and all(isinstance(value, kind) for value in values)
