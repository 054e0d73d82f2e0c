"""Running checks in a child process, where a library may crash or a device may hang.

It also lets the doctor try Qt and PortAudio, which the engine itself never loads.
"""

import faulthandler
import json
import os
import pkgutil
import subprocess
import sys
from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace

from engine.errors import VoxlensError
from engine.progress import Progress
from engine.workflows.doctor.results import Check, Status


@dataclass(frozen=True)
class Probe:
    name: str
    function: str
    """As module:name. It yields checks."""
    remedy: str
    """For when it raises, crashes or hangs."""
    arguments: Sequence[str] = ()
    severity: Status = "problem"
    patience_s: float = 180
    """A virus scanner can hold up a library's first load for minutes."""

    def failure(self, finding: str) -> Check:
        return Check(self.name, self.severity, finding, self.remedy)


def run_probes(stage: str, probes: Sequence[Probe], progress: Progress) -> list[Check]:
    """One child runs them in turn. Where it dies, another goes on from the next."""
    checks: list[Check] = []
    waiting = list(probes)
    progress(stage, 0, len(probes))
    while waiting:
        with _start(waiting) as child:
            try:
                assert child.stdout
                for answer in map(json.loads, child.stdout):
                    if answer:
                        checks.append(Check(**answer))
                    else:
                        del waiting[0]
                        progress(stage, len(probes) - len(waiting), len(probes))
                if waiting:
                    checks.append(_died(waiting.pop(0), child.wait()))
            finally:
                child.kill()
    return checks


def _start(probes: Sequence[Probe]) -> "subprocess.Popen[bytes]":
    # Either way, no file in the working folder can pass for a library.
    switch = "-I" if sys.flags.isolated else "-P"
    program = f"from {__name__} import _serve; _serve()"
    return subprocess.Popen(
        [sys.executable, switch, "-c", program, json.dumps(list(map(asdict, probes)))],
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
    )


def _died(probe: Probe, code: int) -> Check:
    # The watchdog's code.
    if code == 1:
        return probe.failure(f"It stopped, or gave no answer in {probe.patience_s:.0f} seconds.")
    return probe.failure(f"It crashed (exit code {code}).")


def _serve() -> None:
    """Prints a line for each check, and null after each probe."""
    answers = os.fdopen(os.dup(1), "w", buffering=1)
    silence = os.open(os.devnull, os.O_WRONLY)
    os.dup2(silence, 1)  # Libraries print as they load.
    for probe in [Probe(**each) for each in json.loads(sys.argv[1])]:
        # It needs no lock of Python's, so it ends even a hang in native code.
        faulthandler.dump_traceback_later(probe.patience_s, exit=True, file=silence)
        try:
            for check in pkgutil.resolve_name(probe.function)(*probe.arguments):
                print(json.dumps(asdict(check)), file=answers)
        except Exception as error:
            print(json.dumps(asdict(_raised(probe, error))), file=answers)
        print("null", file=answers)
    os._exit(0)  # Libraries' exit handlers can hang too.


def _raised(probe: Probe, error: Exception) -> Check:
    if isinstance(error, VoxlensError):
        return replace(probe.failure(str(error)), remedy="")
    gist = " ".join(str(error).split())[:300].rstrip(".")
    return probe.failure(f"It fails with {type(error).__name__}: {gist}.")
