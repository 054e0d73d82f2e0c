"""Reading who is speaking, and more, from the names of files and folders."""

import re
from collections.abc import Collection, Sequence
from itertools import product
from pathlib import PurePath, PurePosixPath

from engine.errors import VoxlensError
from engine.study.importing.known_ids import KnownIds
from engine.text import column_key, folded

SPEAKER = "speaker"
ANYWHERE = "*{speaker}*"
"""With a sheet: whichever of its ids the name holds, at any place."""
_PART = re.compile(r"\{([^{}:/]+)(?::(\d{1,2}))?\}|\*+")
_MOST_PARTS = 8
_SAMPLE = 500


class NamePattern:
    """Such as `{speaker}_{visit}_*`, matched against the end of a path without its suffix.

    `{name}` is a value, `{name:2}` is one of two characters, and `*` is anything within one name.
    """

    def __init__(self, text: str) -> None:
        text = text.strip().replace("\\", "/")
        parts = list(_PART.finditer(text))
        self.names = [part[1].strip() for part in parts if part[1]]
        if SPEAKER not in map(column_key, self.names) or len(parts) > _MOST_PARTS:
            raise VoxlensError(
                f"The file name pattern {text!r} cannot be used. It needs {{speaker}}, and at most "
                f"{_MOST_PARTS} parts: for example {{speaker}}_* or {{speaker}}/{{visit}}/*."
            )
        literals = [re.escape(each) for each in _PART.split(text)[::3]]
        groups = [_group(part) for part in parts]
        # The earliest fit of each stretch between open parts is as good as any, so none is retried.
        body = f"(?:{literals[0]}"
        for group, literal in zip(groups, literals[1:], strict=True):
            body += ")(?>" * ("?" in group) + group + literal
        self._expression = re.compile(f"(?:^|/){body}$)", re.IGNORECASE)

    def read(self, path: PurePath) -> dict[str, str] | None:
        match = self._expression.search(path.with_suffix("").as_posix())
        return match and dict(zip(self.names, match.groups(), strict=True))

    def speaker(self, path: PurePath) -> str:
        return self.value(path, SPEAKER)

    def value(self, path: PurePath, wanted: str) -> str:
        values = self.read(path) or {}
        return next((text for name, text in values.items() if column_key(name) == wanted), "")


def guess_pattern(files: Sequence[PurePosixPath], ids: Collection[str]) -> str:
    """The one that finds the most of a sheet's `ids`; with none, the commonest way of naming."""
    sample = files[:: len(files) // _SAMPLE + 1]
    if ids and (best := _fitting_ids(sample, files, ids)):
        return best
    if len({file.parent for file in sample}) > 1:
        depth = min(len(file.parts) for file in sample) - 1
        if depth:
            return "{speaker}" + "/*" * depth
    for mark in "_- ":
        firsts = {file.stem.partition(mark)[0] for file in sample}
        if all(mark in file.stem for file in sample) and len(firsts) > 1:
            return f"{{speaker}}{mark}*"
    return "{speaker}"


def with_visit(text: str, files: Sequence[PurePath], visits: Collection[str]) -> str:
    """The pattern with {visit} in place of a `*`, where that finds most of a sheet's visits."""
    sample, known = files[:: len(files) // _SAMPLE + 1], set(map(folded, visits))
    parts = [
        "{visit}",
        *(f"{a}{{visit}}{b}" for m in "_-" for a, b in [("", f"{m}*"), (f"*{m}", "")]),
    ]
    candidates = [
        text[:at] + part + text[at + 1 :]
        for at in range(len(text))
        if text[at] == "*"
        for part in parts
    ]
    candidates += [f"{{visit}}/{text}"]

    def fit(candidate: str) -> int:
        pattern = NamePattern(candidate)
        return sum(folded(pattern.value(file, "visit")) in known for file in sample)

    best = max(candidates, key=fit)
    return best if 2 * fit(best) > len(sample) else text


def _fitting_ids(
    sample: Sequence[PurePosixPath], files: Sequence[PurePosixPath], ids: Collection[str]
) -> str | None:
    known = KnownIds(ids)
    lengths = sorted({len(each) for each in ids if len(each) < 100}, reverse=True)
    prefixes = [f"{{speaker:{n}}}*" for n in lengths if _ends_alike(n, files, known)]
    mentioned = [{each.text for each in known.mentions(file)} for file in sample]

    def fit(text: str) -> tuple[int, int]:
        if text == ANYWHERE:
            within = map(known.within, sample)
            found = [own[0].text for own in within if len(own) == 1 and own[0].known]
        else:
            read = map(known.spelt, map(NamePattern(text).speaker, sample))
            # A number that counts takes or visits is nobody's id.
            found = [
                each
                for each, own in zip(read, mentioned, strict=True)
                if each and (each in own or text in prefixes or not each.isdecimal())
            ]
        return len(set(found)), len(found)

    best = max([*_candidates(), *prefixes, ANYWHERE], key=fit)
    return best if fit(best)[0] else None


def _ends_alike(length: int, files: Sequence[PurePath], known: KnownIds) -> bool:
    """Ids may all run on into a take's number. If only some do, P10 is being read as P1."""
    joints = (
        file.stem[length - 1 : length + 1] for file in files if known.spelt(file.stem[:length])
    )
    return len({len(each) == 2 and (each.isdecimal() or each.isalpha()) for each in joints}) < 2


def _candidates() -> list[str]:
    tokens = [
        f"*{mark}" * before + "{speaker}" + ending
        for mark, before in product("_- ", range(4))
        for ending in (f"{mark}*", "")
    ]
    folders = ["{speaker}" + "/*" * depth for depth in (1, 2, 3)]
    return ["{speaker}", *folders, *tokens]


def _group(part: re.Match[str]) -> str:
    if not part[1]:
        return "[^/]*?"
    return f"([^/]{{{part[2]}}})" if part[2] else "([^/]+?)"
