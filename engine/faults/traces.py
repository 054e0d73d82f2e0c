"""Where in the code an error arose, and nothing else.

A message, a value or a path can hold a participant's name, so none is ever copied. A name is shown
only if it stands in Voxlens, Python or an installed library.
"""

import os
import re
import site
import sys
import traceback
from collections.abc import Iterator
from itertools import dropwhile
from pathlib import Path

_OWN_PACKAGES = ("desktop_app", "engine", "resources", "voxlens")
_MOST_ERRORS, _MOST_FRAMES, _MOST_CRASH_LINES = 50, 60, 1000
_FROZEN = re.compile(r"<frozen [\w.]+>")
# Windows also notes COM's errors, which are handled.
_CRASH = re.compile(r"(Fatal Python error|Windows fatal exception): (?!code 0x8)[\w ]{1,40}$")
_THREAD = re.compile(r"(Current thread|Thread) 0x")
_FRAME = re.compile(r'  File "(.*)", line (\d+) in (\S+)$')
_ESCAPE = re.compile(r"\\(x[0-9a-f]{2}|u[0-9a-f]{4})")


class ElsewhereError(RuntimeError):
    """Stands for a fault in another process, and carries its trace."""

    def __init__(self, message: str, trace: str = "") -> None:
        super().__init__(message)
        self.trace = trace


def trace_of(error: BaseException) -> str:
    """The type and frames of the error, of all that led to it, and of a group's members."""
    lines: list[str] = []
    waiting, seen = [("", error)], set[int]()
    while waiting and len(seen) < _MOST_ERRORS:
        link, each = waiting.pop(0)
        if id(each) not in seen:
            seen.add(id(each))
            lines += [link + _type_name(type(each)), *_frames(each)]
            waiting += _linked(each)
    return "\n".join(lines)


def trace_of_crash(dump: str) -> str:
    """From what faulthandler wrote. Nothing, if that tells of no crash."""
    lines = []
    for line in dropwhile(lambda line: not _CRASH.match(line), dump.splitlines()):
        if _CRASH.match(line):
            lines.append(line)
        elif thread := _THREAD.match(line):
            lines.append(thread[1])
        elif frame := _FRAME.match(line):
            # It escapes all but ASCII. A Windows path can look as if it had too.
            file = frame[1]
            if not os.path.exists(file):  # noqa: PTH110  Path's can raise.
                file = _ESCAPE.sub(lambda code: chr(int(code[1][1:], 16)), file)
            lines.append(_frame(file, int(frame[2]), frame[3]))
    return "\n".join(lines[:_MOST_CRASH_LINES])


def _linked(error: BaseException) -> Iterator[tuple[str, BaseException]]:
    if error.__cause__ is not None:
        yield "Caused by ", error.__cause__
    if error.__context__ is not None:
        yield "While handling ", error.__context__
    if isinstance(error, BaseExceptionGroup):
        yield from (("In a group: ", member) for member in error.exceptions)


def _frames(error: BaseException) -> list[str]:
    if isinstance(error, ElsewhereError):
        return error.trace.splitlines()
    steps = list(traceback.walk_tb(error.__traceback__))[-_MOST_FRAMES:]
    return [_frame(at.f_code.co_filename, line, at.f_code.co_qualname) for at, line in steps]


def _frame(file: str, line: int, function: str) -> str:
    place = _place(file)
    return f"  {place}:{line} in {function}" if place else "  (other code)"


def _type_name(kind: type) -> str:
    """Of its nearest class that a library defines, since a class can be named after data."""
    for each in kind.__mro__:
        module = sys.modules.get(each.__module__)
        if vars(module or sys).get(each.__name__) is each:
            if each.__module__ == "builtins":
                return each.__name__
            if _place(getattr(module, "__file__", None) or ""):
                return f"{each.__module__}.{each.__name__}"
    return "BaseException"


def _place(file: str) -> str:
    """Within its package, or nothing."""
    if _FROZEN.fullmatch(file):
        return file
    if not os.path.isfile(file):  # noqa: PTH113  Path's can raise.
        return ""
    path, ours = Path(file).resolve(), Path(__file__).resolve().parents[2]
    if any(path.is_relative_to(ours / package) for package in _OWN_PACKAGES):
        return path.relative_to(ours).as_posix()
    # On Windows they include the environment's own folder, which may be anyone's project.
    libraries = [each for each in site.getsitepackages() if each != sys.prefix]
    for root in map(Path, [*libraries, site.getusersitepackages(), str(Path(os.__file__).parent)]):
        if path.is_relative_to(root := root.resolve()):
            return path.relative_to(root).as_posix()
    return ""
