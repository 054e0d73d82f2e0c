"""Saying who speaks in each file from its name. A name that fits two people is left out."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import PurePosixPath

from engine.errors import VoxlensError
from engine.phrases import in_words
from engine.study.importing.entries import Entry
from engine.study.importing.known_ids import KnownIds
from engine.study.importing.name_patterns import ANYWHERE, SPEAKER, NamePattern
from engine.text import column_key

_SAY_WHERE = "Give a file name pattern that says where the id is, or rename it."


def is_unnamed(entry: Entry) -> bool:
    return bool(entry.path and not (entry.speaker or entry.problem))


def named(entries: Sequence[Entry], pattern: str, *, guessed: bool) -> list[Entry]:
    ids = KnownIds(entry.speaker for entry in entries)
    if pattern.strip() != ANYWHERE:
        reader = NamePattern(pattern)
        return [_named_by(reader, ids, e, guessed) if is_unnamed(e) else e for e in entries]
    if not ids:
        raise VoxlensError(f"The pattern {ANYWHERE} looks for a spreadsheet's ids. Add the sheet.")
    return _found_anywhere(entries, ids)


def _found_anywhere(entries: Sequence[Entry], ids: KnownIds) -> list[Entry]:
    visits = KnownIds(entry.visit for entry in entries)
    found = {e.name: ids.within(PurePosixPath(e.name)) for e in entries if is_unnamed(e)}
    letters = {own[0].letters for own in found.values() if len(own) == 1 and own[0].known} - {""}

    def with_speaker(entry: Entry) -> Entry:
        own = found[entry.name]
        if not any(each.known for each in own):
            problem = "Its name holds none of the sheet's ids. Rename it, or correct the sheet."
        elif len(own) > 1:
            problem = _either([each.text for each in own])
        elif own[0].letters and len(letters) > 1:
            # C07 and P07 are often a control and a patient.
            kinds = in_words([f"{each.upper()}{own[0].text}" for each in sorted(letters)])
            problem = f"The sheet cannot tell {kinds} apart. Add the letters to its ids."
        else:
            when = visits.visits_within(PurePosixPath(entry.name))
            visit = when[0] if len(when) == 1 else entry.visit
            return replace(entry, speaker=own[0].text, visit=visit)
        return replace(entry, problem=problem)

    return [with_speaker(entry) if is_unnamed(entry) else entry for entry in entries]


def _named_by(pattern: NamePattern, ids: KnownIds, entry: Entry, guessed: bool) -> Entry:
    assert entry.path
    values = pattern.read(entry.path.absolute())
    if values is None:
        return replace(entry, problem="Its name does not fit the pattern.")
    roles = {
        column_key(name): values.pop(name)
        for name in list(values)
        if column_key(name) in (SPEAKER, "visit")
    }
    speaker = ids.spelt(roles[SPEAKER])
    if guessed and speaker and (rivals := _rivals(speaker, ids, PurePosixPath(entry.name))):
        return replace(entry, problem=_either([speaker, *rivals]))
    return replace(
        entry,
        speaker=speaker or roles[SPEAKER],
        visit=roles.get("visit", entry.visit),
        values={**values, **entry.values},
    )


def _rivals(speaker: str, ids: KnownIds, name: PurePosixPath) -> list[str]:
    """Other ids in the name. A bare number after the speaker's id is taken to count takes."""
    others = [each.text for each in ids.mentions(name) if each.known]
    place = others.index(speaker) if speaker in others else 0
    rivals = [*others[:place], *(each for each in others[place:] if not each.isdecimal())]
    return [each for each in dict.fromkeys(rivals) if each != speaker]


def _either(ids: Sequence[str]) -> str:
    return f"Its name may stand for {' or '.join(ids)}. {_SAY_WHERE}"
