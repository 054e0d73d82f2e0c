"""The Python API. docs/python-api.md describes it, and __init__.pyi lists it.

Each name is imported when it is first used, so that a script pays only for what it calls.
"""

import ast as _ast
from importlib import import_module as _import_module
from pathlib import Path as _Path

_MODULES = {
    alias.name: statement.module
    for statement in _ast.parse(_Path(__file__).with_suffix(".pyi").read_bytes()).body
    if isinstance(statement, _ast.ImportFrom)
    for alias in statement.names
}
__all__ = sorted(_MODULES)


def __getattr__(name: str) -> object:
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}", name=name)
    globals()[name] = value = getattr(_import_module(_MODULES[name]), name)
    return value


def __dir__() -> list[str]:
    return __all__
