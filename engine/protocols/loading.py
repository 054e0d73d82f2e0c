"""Protocol files: those that ship, and a lab's own."""

from pathlib import Path
from typing import Any

from pydantic import ValidationError

from engine.errors import VoxlensError
from engine.files import PathLike, check_outputs, replacing
from engine.protocols.protocol import PROTOCOL_FORMAT, Protocol
from engine.text import folded
from engine.toml_text import parse_toml, toml_in
from resources import RESOURCES

_SHIPPED = RESOURCES / "protocols"
_FAULTS = {
    "extra_forbidden": "there is no such setting",
    "missing": "this is missing",
    "string_pattern_mismatch": "write a colour as #rrggbb",
    "tuple_type": "write a list in square brackets, and [[steps]] with two pairs of them",
}


def protocol_names() -> list[str]:
    """Of those that ship."""
    return sorted(file.stem for file in _SHIPPED.glob("*.toml"))


def load_protocol(protocol: PathLike) -> Protocol:
    """A shipped protocol by its name, or anyone's by its path."""
    name = folded(str(protocol))
    path = _SHIPPED / f"{name}.toml" if name in protocol_names() else Path(protocol)
    if not path.is_file():
        raise VoxlensError(
            f"There is no protocol called {str(protocol)!r}. Give a TOML file, or one of: "
            f"{', '.join(protocol_names())}."
        )
    return parse_protocol(toml_in(path), str(path))


def parse_protocol(text: str, place: str) -> Protocol:
    """`place` says in an error where the text came from."""
    settings = parse_toml(text, place)
    if isinstance(found := settings.get("format"), int) and found > PROTOCOL_FORMAT:
        raise VoxlensError(
            f"{place}: This protocol is for a newer Voxlens (format {found}). Update Voxlens."
        )
    try:
        protocol = Protocol.model_validate(settings)
    except ValidationError as error:
        raise VoxlensError(f"{place}: {_fault(error, settings)}. Correct the protocol.") from error
    protocol._source = text
    return protocol


def copy_protocol(protocol: PathLike, out: PathLike) -> None:
    """For a lab to translate or adapt. It never replaces a file, which may be their work."""
    source, out = load_protocol(protocol).source, Path(out)
    check_outputs([out], [])
    if out.exists():
        raise VoxlensError(f"{out}: There is a file here already. Choose another name.")
    with replacing(out) as draft:
        draft.write_bytes(source.encode())


def _fault(error: ValidationError, settings: dict[str, Any]) -> str:
    """With a step's name, which is easier to find than its number."""
    faults = error.errors()
    # A misspelt key is also a missing one, and the misspelling is the thing to find.
    fault = next((each for each in faults if each["type"] == "extra_forbidden"), faults[0])
    path = list(fault["loc"])
    if path[:1] == ["steps"] and len(path) > 1 and isinstance(number := path[1], int):
        step = settings["steps"][number]
        name = f" ({step['name']})" if isinstance(step, dict) and "name" in step else ""
        path[:2] = [f"step {number + 1}{name}"]
    place = ", ".join(f"item {part + 1}" if isinstance(part, int) else part for part in path)
    cause = _FAULTS.get(fault["type"], fault["msg"].removeprefix("Value error, "))
    return ": ".join(filter(None, [place, cause]))
