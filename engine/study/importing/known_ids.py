"""Recognising a sheet's ids in file names that spell them otherwise, or hold them anywhere."""

import re
from collections import defaultdict
from collections.abc import Iterable
from itertools import combinations
from pathlib import PurePosixPath

from engine.text import folded

_WORD, _RUN, _NUMBER = re.compile(r"[^\W_]+"), re.compile(r"\d+|[^\W\d_]+"), re.compile(r"\d+")
_DATE = re.compile(r"(?<![^\W_])(\d{4}([-_.])\d\d\2\d\d|\d\d([-_.])\d\d\3\d{4})(?!\d)")
_MOST_WORDS = 4


class KnownIds:
    def __init__(self, ids: Iterable[str]) -> None:
        self._exact = {folded(each): each for each in ids if each}
        self._alike = defaultdict(list)
        for each in self._exact.values():
            self._alike[_key(each)].append(each)

    def __bool__(self) -> bool:
        return bool(self._exact)

    def spelt(self, text: str) -> str | None:
        """The id that differs at most in case, separators and leading zeros, if only one does."""
        if exact := self._exact.get(folded(text)):
            return exact
        alike = self._alike.get(_key(text), [])
        return alike[0] if len(alike) == 1 else None

    def within(self, name: PurePosixPath) -> list[str]:
        """Those in the file's own name, or else in its nearest folder that has any."""
        stem = _DATE.sub(" ", name.stem)
        found = self._among_words(stem)
        # A bare number may as well be a take or a wave, so it must be the name's only one.
        if not found and len(numbers := _NUMBER.findall(stem)) == 1:
            found = list(filter(None, map(self.spelt, numbers)))
        for folder in reversed(name.parent.parts):
            found = found or list(filter(None, [self.spelt(folder)])) or self._among_words(folder)
        return found

    def _among_words(self, text: str) -> list[str]:
        words = list(_WORD.finditer(text))
        hits = {
            (first, last): found
            for first, last in combinations(range(len(words) + 1), 2)
            if last - first <= _MOST_WORDS
            and (found := self.spelt(text[words[first].start() : words[last - 1].end()]))
            and not found.isdecimal()
        }
        longest = (
            found
            for (first, last), found in hits.items()
            if sum(a <= first and last <= b for a, b in hits) == 1
        )
        return list(dict.fromkeys(longest))


def _key(text: str) -> tuple[str, ...]:
    return tuple(run.lstrip("0") or "0" for run in _RUN.findall(folded(text))) or (text,)
