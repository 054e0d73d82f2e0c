"""Erasing from a model file what could give away the people that it was trained on."""

import json

_TRACES = ("heard", "vectors")
"""How those arrays' names end: the marks of its training files, and a kernel's embeddings."""


def without_traces(content: bytes) -> bytes | None:
    """Its card can still be read, but its scores mean nothing. None if the file is damaged.

    It works on the bytes, since the model's encoders may not be on this machine.
    """
    start = 8 + int.from_bytes(content[:8], "little")
    erased = bytearray(content)
    try:
        for name, array in json.loads(content[8:start]).items():
            if name.rpartition(".")[2] in _TRACES:
                first, last = (start + offset for offset in array["data_offsets"])
                erased[first:last] = bytes(len(erased[first:last]))
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        return None
    return bytes(erased)
