"""A first look at a table, so that a form can offer sensible choices."""

import re
from dataclasses import dataclass

from engine.confounds.confound import MOST_GROUPS_OF_ONE
from engine.files import PathLike
from engine.study.column_names import (
    CONFOUND_NAMES,
    FILE_NAMES,
    SPEAKER_NAMES,
    TARGET_NAMES,
    is_age_in_years,
    is_sex,
    names_people,
)
from engine.study.numbers import is_missing, numeric_share
from engine.study.study_tables import labels_by_tier, read_table_or_study
from engine.text import column_key, folded

_NEVER_TARGETS = (*FILE_NAMES, *SPEAKER_NAMES, *CONFOUND_NAMES, "baseline", "start", "end")
_PLACES = ("centre", "center", "clinic", "hospital")
_SCORE_NAMES = ("score", "probability", "prediction")
_CLINICAL_SCALE = re.compile(
    r"\b(mmse|moca|adas|cdr|ace|phq|gad|bdi|ham ?-?[ad]|hdrs|madrs|hads|dass|pss|stai|pcl|panss|"
    r"ymrs|updrs|vhi)(?![a-z])"
)
_SCORE_WORD = re.compile(r"\b(scores?|prob|probability|pred|predicted|prediction|risk|output)\b")


@dataclass(frozen=True)
class ColumnSummary:
    name: str
    numeric: bool
    distinct: int
    examples: tuple[str, ...]
    filled: int

    @property
    def names_each_row(self) -> bool:
        """As an id does. It can be no confound."""
        return not self.numeric and self.distinct == self.filled > MOST_GROUPS_OF_ONE


@dataclass(frozen=True)
class TableSummary:
    rows: int
    columns: tuple[ColumnSummary, ...]
    file_column: str | None
    speaker_column: str | None
    likely_targets: tuple[str, ...]
    likely_confounds: tuple[str, ...]
    tiers: tuple[ColumnSummary, ...] = ()
    """Of a study: those with final labels. Each can be the target, but not a confound."""
    likely_score: str | None = None


def describe_table(path: PathLike) -> TableSummary:
    table = read_table_or_study(path, [*_NEVER_TARGETS, *TARGET_NAMES])
    keys = [column_key(name) for name in table.names]
    columns = tuple(
        _summary(name, table.texts(name))
        for name, key in zip(table.names, keys, strict=True)
        if key and keys.count(key) == 1
    )
    tiers = tuple(_summary(name, labels) for name, labels in labels_by_tier(path).items())
    varied = {column_key(column.name): column for column in columns + tiers if column.distinct > 1}

    def named(candidates: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(varied[key].name for key in candidates if key in varied)

    def first(candidates: tuple[str, ...]) -> str | None:
        return next((table.names[keys.index(key)] for key in candidates if key in keys), None)

    personal = [each.name for key, each in varied.items() if is_sex(key) or is_age_in_years(key)]
    confounds = tuple(dict.fromkeys([*named(CONFOUND_NAMES), *personal, *named(_PLACES)]))
    two_valued = [
        column.name
        for key, column in varied.items()
        if column.distinct == 2 and key not in _NEVER_TARGETS and column.name not in confounds
    ]
    ids = (each for each in columns if names_people(each.name))
    seen_again = (each.name for each in ids if each.distinct < each.filled)
    return TableSummary(
        rows=len(table),
        columns=columns,
        file_column=first(FILE_NAMES),
        speaker_column=first(SPEAKER_NAMES) or next(seen_again, None),
        likely_targets=tuple(dict.fromkeys([*named(TARGET_NAMES), *two_valued])),
        likely_confounds=confounds,
        tiers=tiers,
        likely_score=_likely_score(columns),
    )


def _likely_score(columns: tuple[ColumnSummary, ...]) -> str | None:
    """Between "MMSE score" and "Voice score" there is no telling, so neither is chosen."""
    numeric = {column_key(each.name): each for each in columns if each.numeric}
    plain = [numeric[key] for key in _SCORE_NAMES if key in numeric]
    hinted = [
        each for key, each in numeric.items() if _SCORE_WORD.search(key) and each.distinct > 2
    ]
    if len(hinted) == 1 and _CLINICAL_SCALE.search(column_key(hinted[0].name)):
        hinted = []  # A clinician's scale follows the diagnosis, and would pass for a fine model.
    return plain[0].name if plain else hinted[0].name if len(hinted) == 1 else None


def _summary(name: str, texts: list[str]) -> ColumnSummary:
    missing = {text for text in set(texts) if is_missing(text)}
    filled = [text for text in texts if text not in missing]
    values = {folded(text): text for text in dict.fromkeys(filled)}
    return ColumnSummary(
        name, numeric_share(filled) == 1, len(values), tuple(values.values())[:12], len(filled)
    )
