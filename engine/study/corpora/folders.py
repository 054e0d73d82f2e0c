"""Finding a corpus's files however its archive was unpacked."""

import os
import re
from collections import defaultdict
from collections.abc import Callable, Collection, Hashable
from pathlib import Path
from typing import TypeVar

from engine.errors import VoxlensError
from engine.study.corpora.contents import Contents
from engine.study.file_search import files_under

Key = TypeVar("Key", bound=Hashable)


class Folder:
    def __init__(self, root: Path, contents: Contents) -> None:
        if not root.is_dir():
            raise VoxlensError(f"{root}: There is no such folder. Give the unpacked corpus's.")
        self._root, self._contents = Path(os.path.normpath(root.absolute())), contents
        self._files = list(map(Path, files_under(self._root)))

    def shown(self, file: Path) -> str:
        return file.relative_to(self._root).as_posix()

    def find(self, ending: str, suffixes: Collection[str]) -> list[tuple[Path, re.Match[str]]]:
        """The files whose path, in lower case and without its suffix, ends in this pattern."""
        pattern = re.compile(f"/(?:{ending})$")
        return [
            (file, match)
            for file in self._files
            if file.suffix.lower() in suffixes
            and (match := pattern.search(file.with_suffix("").as_posix().lower()))
        ]

    def one_each(
        self, ending: str, suffixes: Collection[str], key: Callable[[re.Match[str]], Key]
    ) -> dict[Key, Path]:
        """A second copy, as in another format, would count twice: it is named and left out."""
        copies = defaultdict(list)
        for file, match in self.find(ending, suffixes):
            copies[key(match)].append(file)
        for files in copies.values():
            # The sound that was taken from a video is the one that the corpus's times fit.
            files.sort(key=lambda file: file.suffix.lower() not in (".flac", ".mp3", ".wav"))
            first, *others = files
            reason = f"It stands for the same as {self.shown(first)}, which was taken."
            self._contents.left_out += [(self.shown(other), reason) for other in others]
        return {each: files[0] for each, files in copies.items()}

    def name_misfits(self, place: str, stem: str, suffixes: Collection[str], form: str) -> None:
        """Of the files in `place`, those whose name does not match `stem`."""
        self._contents.left_out += [
            (self.shown(file), f"Its name is not of the form {form}.")
            for file, _ in self.find(f"{place}/(?!(?:{stem})$)[^/]+", suffixes)
        ]
