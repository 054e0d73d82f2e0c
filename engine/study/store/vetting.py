"""Checking a study before it is used. It may be someone else's, or edited with other tools."""

import json
import re
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import closing
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

from engine.limits import MOST_ANNOTATED_HOURS, MOST_STUDY_TIERS

Query = Callable[[str], list[tuple[Any, ...]]]

_DEFINITIONS = "SELECT type, name, sql FROM sqlite_master WHERE sql IS NOT NULL"
_STATISTICS = re.compile(r"createtablesqlite_stat\d\([a-z,]+\)")
_COMMENT_OR_SPACE = re.compile(r"--[^\n]*|\s+")
_LATEST_S = MOST_ANNOTATED_HOURS * 3600
_CHECKSUM = re.compile("[0-9a-f]{64}")
_RULES = {
    "participants": ["is_texts(fields, 'dict')"],
    "visits": ["is_texts(fields, 'dict')"],
    "recordings": [
        "is_texts(fields, 'dict') AND is_checksum(checksum) AND NOT instr(location, char(0))",
        f"duration BETWEEN 0 AND {_LATEST_S} AND rate > 0 AND channels > 0",
    ],
    "discards": ["is_checksum(checksum)"],
    "segments": ["start <= end"],
    "conflicts": ["kind IN ('field', 'baseline', 'voice', 'layer') AND is_json(theirs)"],
    "tiers": ["kind IN ('interval', 'point') AND is_json(labels)"],
    "runs": ["is_texts(steps, 'list')"],
    "attempts": [
        "is_json(facts)",
        "step IN (SELECT value FROM runs, json_each(steps) WHERE runs.id = attempts.run)",
    ],
    "outputs": ["kind IN ('model', 'result')"],
    "columns": ["scope IN ('participant', 'visit', 'recording')"],
}
# Opening a study must not take longer with every annotation.
_LONG_TABLES = ("segments", "dismissed", "ancestors")


def foreign_part(query: Query, schema: str) -> str:
    """Anything that `schema` does not make, in words. A trigger could undo a withdrawal."""
    expected, found = _made_by(schema), _definitions(query)
    differing = sorted(found - expected) or sorted(expected - found)
    return next((f"{kind} {name[:60]!r}" for kind, name, _ in differing), "")


def damaged_table(query: Query, *, thorough: bool) -> str:
    """The first table that holds a value which Voxlens cannot have written, or nothing."""
    tables = query(
        "SELECT name FROM sqlite_master WHERE type = 'table' AND name NOT LIKE 'sqlite%'"
    )
    for (table,) in tables:
        if thorough or table not in _LONG_TABLES:
            rules = " AND ".join([*_type_rules(query, table), *_RULES.get(table, [])])
            broken = query(f"SELECT 1 FROM {table} WHERE ({rules}) IS NOT 1 LIMIT 1")
            if broken or query(f"SELECT 1 FROM pragma_foreign_key_check('{table}') LIMIT 1"):
                return str(table)
    return "tiers" if query(f"SELECT 1 FROM tiers LIMIT 1 OFFSET {MOST_STUDY_TIERS}") else ""


def add_checks(connection: sqlite3.Connection) -> None:
    """The functions that the queries of `damaged_table` call."""
    # A checksum becomes the name of a file that is moved or deleted.
    connection.create_function("is_checksum", 1, lambda text: bool(_CHECKSUM.fullmatch(str(text))))
    connection.create_function("is_json", 1, lambda stored: _parsed(stored) is not None)
    connection.create_function("is_texts", 2, lru_cache(maxsize=256)(_is_texts))


def link_out_of(folder: Path) -> Path | None:
    """A link where Voxlens deletes or writes whatever it finds. Audio may lie behind links."""
    takes, cache = folder / "takes", folder / "cache"
    places = [folder / "incoming", takes, *takes.glob("*"), *cache.glob("*")]
    return next((place for place in places if _leads_elsewhere(place)), None)


def _parsed(stored: str) -> Any:
    try:
        value = json.loads(stored)
        # JSON can spell half of a character, which no file or table can hold.
        if "\\ud" in stored.lower():
            json.dumps(value, ensure_ascii=False).encode()
    except (ValueError, TypeError, RecursionError):
        return None
    return value


def _is_texts(stored: str, holder: str) -> bool:
    if type(value := _parsed(stored)).__name__ != holder:
        return False
    return set(map(type, value.values() if isinstance(value, dict) else value)) <= {str}


def _leads_elsewhere(place: Path) -> bool:
    # Windows' junctions are not symbolic links.
    return place.is_symlink() or place.resolve() != place.parent.resolve() / place.name


def _type_rules(query: Query, table: str) -> Iterator[str]:
    for _, name, kind, required, *_ in query(f"PRAGMA main.table_info({table})"):
        yield f"""typeof("{name}") IN ('{kind.lower()}'{"" if required else ", 'null'"})"""


@cache
def _made_by(schema: str) -> frozenset[tuple[str, str, str]]:
    with closing(sqlite3.connect(":memory:")) as connection:
        connection.executescript(schema)
        return _definitions(lambda query: connection.execute(query).fetchall())


def _definitions(query: Query) -> frozenset[tuple[str, str, str]]:
    found = (
        (str(kind), str(name), _COMMENT_OR_SPACE.sub("", str(sql)).lower())
        for kind, name, sql in query(_DEFINITIONS)
    )
    return frozenset(each for each in found if not _STATISTICS.fullmatch(each[2]))
