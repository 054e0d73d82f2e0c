"""What each column of a sheet is taken to mean."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Mapping, Sequence
from enum import StrEnum

from engine.errors import VoxlensError
from engine.study.categories import same_value
from engine.study.column_names import DEMOGRAPHICS, FILE_NAMES, SPEAKER_NAMES, VISIT_NAMES
from engine.study.numbers import numeric_share
from engine.study.store.people import RESERVED_COLUMNS, Scope
from engine.study.tables import Table
from engine.text import column_key


class Meaning(StrEnum):
    FILE = "file"
    SPEAKER = "speaker"
    VISIT = "visit"
    BASELINE = "baseline"
    START = "start"
    END = "end"
    OF_PARTICIPANT = "about the participant"
    OF_VISIT = "about the visit"
    OF_RECORDING = "about the recording"
    IGNORED = "ignored"


SCOPES = {
    Meaning.OF_PARTICIPANT: Scope.PARTICIPANT,
    Meaning.OF_VISIT: Scope.VISIT,
    Meaning.OF_RECORDING: Scope.RECORDING,
}
_USUAL_NAMES = {
    Meaning.FILE: FILE_NAMES,
    Meaning.SPEAKER: SPEAKER_NAMES,
    Meaning.VISIT: VISIT_NAMES,
    Meaning.BASELINE: ("baseline",),
    Meaning.START: ("start",),
    Meaning.END: ("end",),
}
EXPECTED_NAMES = (*FILE_NAMES, *SPEAKER_NAMES, *VISIT_NAMES, *DEMOGRAPHICS)


def roles_of(table: Table, chosen: Mapping[str, Meaning]) -> dict[str, Meaning]:
    """The user's choices, and the columns whose usual names say that they have a role."""
    roles = {table.spelling(name): meaning for name, meaning in chosen.items()}
    for meaning, names in _USUAL_NAMES.items():
        if list(roles.values()).count(meaning) > 1:
            raise VoxlensError(
                f"{table.path}: Two columns are marked as the {meaning}. Choose one."
            )
        free = [table.spelling(name) for name in names if table.has(name)]
        free = [name for name in free if name not in roles]
        if meaning in (Meaning.START, Meaning.END):
            free = [name for name in free if numeric_share(table.texts(name)) == 1]
        if free and meaning not in roles.values():
            roles[free[0]] = meaning
    unusable = [name for name in table.names if column_key(name) in RESERVED_COLUMNS]
    return dict.fromkeys(unusable, Meaning.IGNORED) | roles


def guess_meaning(
    name: str,
    values: Sequence[str],
    people: Sequence[Hashable],
    visits: Sequence[Hashable],
    *,
    of_files: bool,
) -> Meaning:
    """The widest thing that a column's values belong to, row by row.

    In a sheet of files only demographics are the person's. A label that happens to be constant so
    far would be inherited by their later recordings.
    """
    if of_files and column_key(name) not in DEMOGRAPHICS:
        return Meaning.OF_RECORDING
    for meaning, owners in [(Meaning.OF_PARTICIPANT, people), (Meaning.OF_VISIT, visits)]:
        pairs = zip(owners, values, strict=True)
        if _one_each(name, (pair for pair in pairs if pair[1] or not of_files)):
            return meaning
    return Meaning.OF_RECORDING if of_files else Meaning.OF_VISIT


def _one_each(name: str, pairs: Iterable[tuple[Hashable, str]]) -> bool:
    spellings = defaultdict(set)
    for owner, value in pairs:
        spellings[owner].add(value)
    return all(same_value(name, min(own), other) for own in spellings.values() for other in own)
