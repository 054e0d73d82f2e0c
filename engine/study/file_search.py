"""Finding a folder's recordings, and those that a table names in short or for another machine."""

# Plain strings are far quicker than Paths, and os.path does not raise on a name that is too long.
# ruff: noqa: PTH112, PTH113, PTH117, PTH118

import os
import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator
from functools import cache
from itertools import islice
from operator import attrgetter
from pathlib import Path
from typing import NamedTuple

from engine.errors import VoxlensError
from engine.limits import MOST_FILES_SEARCHED
from engine.locations import STUDY_FILE
from engine.study.path_endings import Endings, names_of, parts_of
from engine.suffixes import AUDIO_SUFFIXES
from engine.text import folded

_STARTS_ELSEWHERE = re.compile(r"/|~|\.\./|[a-z]:|file:", re.IGNORECASE)
_MOST_NAMED = 3
_Listing = Callable[[str], dict[str, list[str]]]


class Found(NamedTuple):
    path: Path
    """As it was written, where no one file fits."""
    obstacle: str = ""


def find_files(
    folder: Path, names: Iterable[str], among: Collection[Path] | None = None
) -> dict[str, Found]:
    """Each as written; else in any case, accents or with no suffix; else by how its path ends.

    That last search is `among` the files given, or else through `folder` and those below it.
    """
    found, lost, listing, base = {}, {}, cache(_listing), str(folder)
    for name in dict.fromkeys(names):
        written = name.strip('"').replace("\\", "/").replace("\0", "")
        path = folder / written
        if os.path.isfile(path):
            found[name] = Found(path)
            continue
        if paths := _spelt_otherwise(written, base, listing):
            found[name] = _one_of(paths, path, base)
        else:
            found[name], lost[name] = Found(path), written
    if lost:
        files = _audio_in(folder) if among is None else map(str, among)
        found |= _by_ending(lost, found, Endings(files), base)
    return found


def files_under(root: Path) -> Iterator[str]:
    """Through links too, but not what macOS adds to an archive, nor a study kept inside."""
    seen, waiting = set(), [(str(root), os.path.realpath(root))]
    while waiting:
        place, real = waiting.pop()
        entries = [] if real in seen else _entries_of(place)
        seen.add(real)
        if any(entry.name == STUDY_FILE for entry in entries):
            continue
        folders = []
        for entry in entries:
            if entry.name == "__MACOSX" or entry.name.startswith("."):
                continue
            if entry.is_symlink() and os.path.isdir(entry):
                folders.append((entry.path, os.path.realpath(entry)))
            elif entry.is_dir(follow_symlinks=False):
                folders.append((entry.path, real + os.sep + entry.name))
            else:
                yield entry.path
        waiting += reversed(folders)


def audio_under(folder: Path) -> list[Path]:
    paths = map(Path, files_under(folder))
    files = sorted(p for p in paths if p.suffix.lower() in AUDIO_SUFFIXES and p.is_file())
    if not files:
        raise VoxlensError(
            f"{folder}: The folder has no audio files. Voxlens looks for "
            f"{', '.join(sorted(AUDIO_SUFFIXES))}."
        )
    return files


def _by_ending(
    lost: dict[str, str], found: dict[str, Found], known: Endings, base: str
) -> dict[str, Found]:
    """A missing P02/reading.wav must never be answered with P01/reading.wav."""
    results, moved = {}, defaultdict(list)
    for name, written in lost.items():
        parts = parts_of(written)
        files, depth = known.closest(parts)
        if files and depth == len(parts):
            results[name] = _one_of(files, found[name].path, base)
        elif files and _STARTS_ELSEWHERE.match(written):
            # Where the folder that it names is here too, the file is simply not in it.
            if (*known.parts[files[0]][: -depth - 1], parts[-depth - 1]) in known.folders:
                continue
            if len(files) > 1:
                results[name] = _one_of(files, found[name].path, base)
            elif depth > 1 or _is_foreign(written) or Path(files[0]).parent == Path(base):
                moved[Path(files[0])].append((depth, parts[:-1], name))
    taken = {each.path for each in (found | results).values()} if moved else set()
    for path, claims in moved.items():
        deepest = max(claims)[0]
        best = [(folders, name) for depth, folders, name in claims if depth == deepest]
        if len({folders for folders, _ in best}) == 1 and path not in taken:
            results |= {name: Found(path) for _, name in best}
    return results


def _is_foreign(written: str) -> bool:
    """Of another system. This one's may be on a drive that is unplugged, with a copy nearby."""
    return not (written.startswith("..") or Path(written).is_absolute())


def _one_of(files: list[str], written: Path, base: str) -> Found:
    if len(files) == 1:
        return Found(Path(files[0]))
    named = [file.removeprefix(base + os.sep) for file in files[:_MOST_NAMED]]
    return Found(
        written,
        f"{len(files):,} files have this name. Add its folder or suffix in the table, to say "
        f"which: {', '.join(named)}{' or another' * (len(files) > _MOST_NAMED)}.",
    )


def _entries_of(folder: str) -> list[os.DirEntry[str]]:
    try:
        with os.scandir(folder) as entries:
            return sorted(entries, key=attrgetter("name"))
    except (OSError, ValueError):
        return []


def _listing(folder: str) -> dict[str, list[str]]:
    entries = defaultdict(list)
    for entry in _entries_of(folder):
        for name in names_of(folded(entry.name)):
            entries[name].append(entry.name)
    return entries


def _spelt_otherwise(written: str, base: str, listing: _Listing) -> list[str]:
    anchor = os.path.splitdrive(written)[0] + "/" if os.path.isabs(written) else ""
    paths = [anchor or base]
    for part in written.removeprefix(anchor).split("/"):
        if paths and part not in ("", "."):
            paths = [
                os.path.join(parent, entry)
                for parent in paths
                for entry in _spellings(part, listing(parent))
            ]
    return list(filter(os.path.isfile, paths))


def _spellings(part: str, listing: dict[str, list[str]]) -> list[str]:
    # A folder may let us through without letting us list it.
    return listing.get(folded(part), []) if listing and part != ".." else [part]


def _audio_in(folder: Path) -> list[str]:
    """None where there are too many to see, since no name would be sure to fit only one."""
    files = list(islice(files_under(folder), MOST_FILES_SEARCHED + 1))
    too_many = len(files) > MOST_FILES_SEARCHED
    return [] if too_many else [file for file in files if len(names_of(file.lower())) > 1]
