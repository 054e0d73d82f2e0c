"""Recognising a sheet's ids in file names that spell them otherwise, or hold them anywhere."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import combinations
from pathlib import PurePosixPath
from typing import NamedTuple

from engine.text import folded

_WORD, _RUN = re.compile(r"[^\W_]+"), re.compile(r"\d+|[^\W\d_]+")
_NUMBER = re.compile(r"([^\W\d_]*)(\d+)")
_DATE = re.compile(r"(?<![^\W_])(\d{4}([-_.])\d\d\2\d\d|\d\d([-_.])\d\d\3\d{4})(?!\d)")
_VISITS = "visit|visite|wave|vague|welle|session|sess|ses|sitzung|v|t"
_TAKES = "take|prise|part|teil|trial|task|run|day|week|month|year|site|group|track|copy"
_VISIT = re.compile(rf"(?<![^\W\d_])(?:{_VISITS})[\W_]*(\d+)")
_COUNTER = re.compile(rf"(?<![^\W\d_])(?:{_VISITS}|{_TAKES})[\W_]*\d+|\(\d+\)")
_MOST_WORDS = 4


class Mention(NamedTuple):
    text: str
    """The sheet's spelling, or else as it is written: it only looks like one of the ids."""
    known: bool
    letters: str = ""
    """Just before an id that is a bare number, as in P07."""


class KnownIds:
    def __init__(self, ids: Iterable[str]) -> None:
        self._exact = {folded(each): each for each in ids if each}
        self._alike = defaultdict(list)
        for each in self._exact.values():
            self._alike[_key(each)].append(each)
        self._shapes = set(map(_shape, self._exact))

    def __bool__(self) -> bool:
        return bool(self._exact)

    def spelt(self, text: str) -> str | None:
        """The id that differs at most in case, separators and leading zeros, if only one does."""
        if exact := self._exact.get(folded(text)):
            return exact
        alike = self._alike.get(_key(text), [])
        return alike[0] if len(alike) == 1 else None

    def mentions(self, name: PurePosixPath) -> list[Mention]:
        """From the outermost folder on. Dates, and numbers that count takes or visits, are none."""
        return [each for part in _parts(name) for each in self._mentions_in(part)]

    def within(self, name: PurePosixPath) -> list[Mention]:
        """Everyone whom a name of no set pattern may stand for."""
        *folders, stem = _parts(name)
        own = list(self._mentions_in(stem))
        above = [
            (each, folder)
            for folder in folders
            for each in self._mentions_in(folder)
            if each.known or not each.text.isdecimal()
        ]
        # A folder such as "Clinic 2" can cast doubt on a name, but does not say who speaks.
        if not own and all(each.text.isdecimal() and not self.spelt(at) for each, at in above):
            return []
        return list({each.text: each for each in [*(each for each, _ in above), *own]}.values())

    def visits_within(self, name: PurePosixPath) -> list[str]:
        """These being visits. A bare number is one only after a word such as "visit"."""
        numbers = (number for part in _parts(name) for number in _VISIT.findall(folded(part)))
        named = (each.text for each in self.mentions(name) if each.known)
        found = [*(each for each in named if not each.isdecimal()), *map(self.spelt, numbers)]
        return list(dict.fromkeys(filter(None, found)))

    def _mentions_in(self, text: str) -> Iterator[Mention]:
        named = self._among_words(text)
        yield from named
        if ("",) in self._shapes and not named:
            for letters, number in _NUMBER.findall(_COUNTER.sub(" ", folded(text))):
                yield self._mention(number)._replace(letters=letters)

    def _among_words(self, text: str) -> list[Mention]:
        words = list(_WORD.finditer(text))
        hits = {
            (first, last): found
            for first, last in combinations(range(len(words) + 1), 2)
            if last - first <= _MOST_WORDS
            and _shape(run := text[words[first].start() : words[last - 1].end()]) in self._shapes
            and not (found := self._mention(run)).text.isdecimal()
        }
        return [
            found
            for (first, last), found in hits.items()
            if sum(a <= first and last <= b for a, b in hits) == 1
        ]

    def _mention(self, text: str) -> Mention:
        known = self.spelt(text)
        return Mention(known or text, bool(known))


def _parts(name: PurePosixPath) -> list[str]:
    return [_DATE.sub(" ", part) for part in (*name.parent.parts, name.stem)]


def _key(text: str) -> tuple[str, ...]:
    return tuple(run.lstrip("0") or "0" for run in _RUN.findall(folded(text))) or (text,)


def _shape(text: str) -> tuple[str, ...]:
    """What P07 and p12 have in common."""
    return tuple("" if run.isdecimal() else run for run in _key(text))
