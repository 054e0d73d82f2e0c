"""Paths compared by their ends, in any letter case and either Unicode form."""

import os
from collections import defaultdict
from collections.abc import Iterable

from engine.suffixes import AUDIO_SUFFIXES
from engine.text import folded

Parts = tuple[str, ...]


class Endings:
    """Files by the ends of their paths. Each list is split once, so that look-ups stay linear."""

    def __init__(self, files: Iterable[str]) -> None:
        self.parts = {file: parts_of(os.path.abspath(file)) for file in files}  # noqa: PTH100
        self.folders = {
            parts[:end]
            for parts in {p[:-1] for p in self.parts.values()}
            for end in range(len(parts) + 1)
        }
        by_name = defaultdict(list)
        for file, parts in self.parts.items():
            for name in names_of(parts[-1]):
                by_name[name].append(file)
        self._splits: dict[Parts, dict[str, list[str]]] = {(): by_name}

    def closest(self, written: Parts) -> tuple[list[str], int]:
        """The files that share the most parts with its end, and how many that is."""
        files: list[str] = []
        for depth in range(len(written)):
            ending = written[len(written) - depth :]
            if ending not in self._splits:
                split = self._splits[ending] = defaultdict[str, list[str]](list)
                for file in files:
                    split["".join(self.parts[file][-depth - 1 : -depth])].append(file)
            if not (closer := self._splits[ending].get(written[-depth - 1])):
                return files, depth
            files = closer
        return files, len(written)


def endings(name: str) -> set[str]:
    """The ways to write a path in short, folded."""
    *folders, file = folded(name).split("/")
    return {
        "/".join([*folders[depth:], each])
        for each in names_of(file)
        for depth in range(len(folders) + 1)
    }


def names_of(file: str) -> tuple[str, ...]:
    """An audio file's name, with and without its suffix."""
    stem, dot, suffix = file.rpartition(".")
    return (file, stem) if dot + suffix in AUDIO_SUFFIXES else (file,)


def parts_of(path: str) -> Parts:
    return tuple(
        part for part in folded(path).replace("\\", "/").split("/") if part not in ("", ".")
    )
