"""TOML as people type it, for recipes and protocols."""

import re
import tomllib
from pathlib import Path
from typing import Any

from engine.errors import VoxlensError
from engine.limits import DEEPEST_TOML, LARGEST_TOML_FILE
from engine.text import read_text

_OWN_NAMES = ("choices", "scales")
"""The tables whose keys the user invents."""
# The parser's time grows with the square of a key's length.
_LONG_KEY = re.compile(
    rf"""(?:\.[ \t]*+(?:[\w-]++|"[^"\n]*+"|'[^'\n]*+')[ \t]*+){{{DEEPEST_TOML}}}[.=\]]"""
)
_LINE = re.compile(r"\(at line (\d+)")
_SLIPS = [
    (r"^(\{\\rtf|PK)", "Save it as plain text, not as a word processor's document."),
    (r"^```", "Delete the lines of backticks."),
    (r"[=\[,]\s*[“”„«\u2018’]|[”“»]\s*\]?$", 'Put straight quotation marks (") around texts.'),
    (r"=\s*-?\d+,\d", "Write decimals with a point, as in 1.5."),
    (r'"[^"]*\\', "Write paths with / in place of \\."),
    (r"[\xa0\u2000-\u200b\u202f\u3000]", "Type an ordinary space in place of the no-break one."),
    (r"(?i)=\s*(true|false|yes|no)\b", "Write true or false, in lower case."),
    (r"=\s*[^\W\d]", 'Put quotation marks (") around texts.'),
]


def toml_in(path: Path) -> str:
    if path.stat().st_size > LARGEST_TOML_FILE:
        raise VoxlensError(
            f"{path}: A recipe or a protocol may be {LARGEST_TOML_FILE // 10**6} MB at most. "
            "Choose the right file."
        )
    return read_text(path)


def parse_toml(text: str, place: str) -> dict[str, Any]:
    """With the names of settings in lower case. `place` says in an error where the text is from."""
    lines = re.split(r"\r\n?|\n", text)
    if _LONG_KEY.search(text):
        raise _too_deep(place)
    try:
        settings = tomllib.loads("\n".join(lines))
    except RecursionError:
        raise _too_deep(place) from None
    except ValueError as error:
        line = lines[int(at[1]) - 1] if (at := _LINE.search(str(error))) else lines[-1]
        remedies = (remedy for slip, remedy in _SLIPS if re.search(slip, line[:1000]))
        raise VoxlensError(
            f"{place}: This is not valid TOML: {error}. {next(remedies, 'Correct it.')}"
        ) from error
    return dict(_in_lower_case(settings, place, "", 0))


def _in_lower_case(value: Any, place: str, name: str, depth: int) -> Any:
    if depth > DEEPEST_TOML:
        raise _too_deep(place)
    if isinstance(value, list):
        return [_in_lower_case(each, place, name, depth + 1) for each in value]
    if not isinstance(value, dict):
        return value
    invented, settings = name in _OWN_NAMES, {}
    for key, each in value.items():
        if (own := key if invented else key.lower()) in settings:
            raise VoxlensError(f"{place}: {key!r} is set twice. Delete one.")
        settings[own] = _in_lower_case(each, place, "" if invented else own, depth + 1)
    return settings


def _too_deep(place: str) -> VoxlensError:
    return VoxlensError(
        f"{place}: Its settings are nested over {DEEPEST_TOML} deep. Choose the right file."
    )
