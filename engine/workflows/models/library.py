"""The models on offer: the starter, those that a study keeps, and the user's own library."""

import tempfile
from collections.abc import Collection
from contextlib import suppress
from dataclasses import replace
from itertools import count
from pathlib import Path

from engine.classifiers.model import STARTER, Card, Model, load_model, save_model
from engine.errors import VoxlensError
from engine.files import PathLike, check_outputs
from engine.locations import library_folder
from engine.study.store.study import open_study, study_folder
from engine.text import folded
from engine.workflows.models.sources import (
    MODEL_SUFFIX,
    KeptModel,
    ListedModel,
    ModelSource,
    Origin,
    file_name,
    outdated_message,
)


def list_models(study: PathLike | None = None) -> list[ListedModel]:
    """The starter, then the study's from the newest, then the library's by name."""
    kept = _kept_in(study_folder(study)) if study else []
    outdated = [card for each in kept if each.outdated and (card := _card(each.source))]
    imported = [
        # An exported copy has learnt from the same people as its original.
        ListedModel(file.stem, Origin.LIBRARY, file, bool(outdated) and _card(file) in outdated)
        for file in _library_files()
    ]
    listed: list[ListedModel] = []
    for each in (ListedModel(STARTER.stem, Origin.STARTER, None), *kept, *imported):
        listed.append(replace(each, name=unused_name(each.name, [one.name for one in listed])))
    return listed


def open_model(source: ModelSource, *, even_outdated: bool = False) -> Model:
    """A study's model is refused once someone in it has withdrawn, but its card can be read."""
    if not isinstance(source, KeptModel):
        return load_model(source)
    with open_study(source.study, write=False) as study:
        output = next((each for each in study.outputs.all() if each.token == source.token), None)
        content = study.outputs.content(output) if output else None
    if not (output and content):
        raise VoxlensError(f"{source.study}: The study no longer has that model. Choose another.")
    if output.outdated and not even_outdated:
        raise VoxlensError(outdated_message(output.name))
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, file_name(output.name))
        file.write_bytes(content)
        return load_model(file)


def import_model(path: PathLike) -> Path:
    """Check a model file, and copy it into the library unless it is there. Returns the copy."""
    model, files = load_model(Path(path).absolute()), _library_files()
    for file in files:
        with suppress(VoxlensError):
            if _same(model, load_model(file)):
                return file
    name = unused_name(file_name(model.name, ""), [file.stem for file in files])
    save_model(model, copy := library_folder() / f"{name}{MODEL_SUFFIX}")
    return copy


def export_model(source: ModelSource, out: PathLike) -> None:
    """Write a model with its card as one file, for another machine or lab."""
    check_outputs([Path(out)], [STARTER, *_library_files()])
    save_model(open_model(source), out)


def remove_model(path: PathLike) -> None:
    """Delete the library's copy of a model. The file that it was imported from stays."""
    if Path(path) not in _library_files():
        raise VoxlensError(f"{path}: This is not in the library. Choose an imported model.")
    try:
        Path(path).unlink()
    except OSError as error:
        raise VoxlensError(
            f"{path}: It cannot be removed: {error.strerror}. Check the folder's permissions."
        ) from error


def unused_name(name: str, taken: Collection[str]) -> str:
    used = {folded(each) for each in taken}
    names = (name if number == 1 else f"{name} ({number})" for number in count(1))
    return next(each for each in names if folded(each) not in used)


def _kept_in(folder: Path) -> list[ListedModel]:
    with open_study(folder, write=False) as study:
        return [
            ListedModel(each.name, Origin.STUDY, KeptModel(folder, each.token), each.outdated)
            for each in study.outputs.all()
            if each.kind == "model" and not study.outputs.is_note(each)
        ]


def _library_files() -> list[Path]:
    files = library_folder().glob(f"[!.]*{MODEL_SUFFIX}")
    return sorted(files, key=lambda file: folded(file.stem))


def _card(source: ModelSource) -> Card | None:
    try:
        return open_model(source, even_outdated=True).card
    except VoxlensError:
        return None


def _same(one: Model, other: Model) -> bool:
    def weights(model: Model) -> dict[str, bytes]:
        return {name: array.tobytes() for name, array in model.parameters.items()}

    return one.card == other.card and weights(one) == weights(other)
