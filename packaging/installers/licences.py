"""The licence of everything in a bundle, under one index. The build stops if one is missing."""

import json
import re
import shutil
import sys
import tomllib
from collections.abc import Iterator
from importlib.metadata import Distribution, distributions
from pathlib import Path
from typing import NamedTuple

from installers.pages import render_page
from installers.target import Target
from installers.tools import PACKAGING

TEXTS = PACKAGING / "licences"
_LICENCE_FILE = re.compile(r"(?i)licen[cs]e|copying|notice|eula")
_CODE = {".py", ".pyc", ".pyi", ".h", ".json"}
# Their terms are among the components, or they are in the public domain.
_WITHOUT_FILES = re.compile(
    r"(?i)pyside6.*|shiboken6|libgcc|libgomp|libgfortran5?|libstdcxx|libsqlite|cuda-toolkit"
)
_FORBIDDEN = re.compile(r"(?i)opensmile|libx26[45]|libreadline|DarkGarden")


class Part(NamedTuple):
    name: str
    terms: str
    files: list[Path]
    version: str = ""


def gather_licences(target: Target, prefix: Path, folder: Path) -> None:
    """Folders that `folder` holds already are listed too."""
    if barred := [file for file in prefix.rglob("*") if _FORBIDDEN.match(file.name)]:
        sys.exit(f"{barred[0]} may not be bundled: its licence forbids it.")
    present = [Part(each.name, "", sorted(each.iterdir())) for each in folder.glob("*/")]
    wheels = map(_wheel, distributions(path=[str(target.site_packages(prefix))]))
    parts = {part.name: part for part in (*wheels, *_conda_packages(prefix), *_components())}
    if bare := [name for name, part in parts.items() if not _is_covered(part)]:
        sys.exit(f"No licence was found for {', '.join(bare)}. Add it to {TEXTS}.")
    listed = sorted([*present, *(_copied(part, folder) for part in parts.values())], key=_order)
    render_page("licences.html", folder / "index.html", parts=listed, folder=folder)


def _is_covered(part: Part) -> bool:
    return bool(part.files or _WITHOUT_FILES.fullmatch(part.name))


def _order(part: Part) -> tuple[bool, str]:
    return part.name != "voxlens", part.name.casefold()


def _copied(part: Part, folder: Path) -> Part:
    """Numbered, since many files share a name, and Windows limits the length of a path."""
    place = folder / re.sub(r"\W+", "-", part.name)
    place.mkdir(parents=True, exist_ok=True)
    copies = [
        shutil.copyfile(file, place / f"{number}-{file.name.removesuffix('.txt')}.txt")
        for number, file in enumerate(part.files, 1)
    ]
    return part._replace(files=copies)


def _wheel(wheel: Distribution) -> Part:
    fields = wheel.metadata
    classified = [each for each in fields.get_all("Classifier", []) if each.startswith("License")]
    stated = [
        *fields.get_all("License-Expression", []),
        *(each.rpartition(":: ")[2] for each in classified),
        *(each.splitlines()[0] for each in fields.get_all("License", []) if each),
    ]
    terms = stated[0] if stated else ""
    named = [
        Path(str(file.locate()))
        for file in wheel.files or []
        if _LICENCE_FILE.search(file.name) or "licenses" in file.parts[1:2]
    ]
    files = [file for file in named if file.suffix not in _CODE and file.is_file()]
    if not files and "Apache" in terms:
        files = [TEXTS / "Apache-2.0.txt"]
    return Part(wheel.name, terms, files, wheel.version)


def _conda_packages(prefix: Path) -> Iterator[Part]:
    for record in (prefix / "conda-meta").glob("*.json"):
        package = json.loads(record.read_bytes())
        texts = Path(package["extracted_package_dir"], "info", "licenses").rglob("*")
        files = sorted(filter(Path.is_file, texts))
        if package["name"] != "pip":
            yield Part(package["name"], package.get("license", ""), files, package["version"])


def _components() -> Iterator[Part]:
    listed = tomllib.loads((TEXTS / "components.toml").read_text(encoding="utf-8"))
    for name, entry in listed.items():
        yield Part(name, entry["note"], [TEXTS / file for file in entry["files"]])
