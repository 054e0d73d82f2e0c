"""The results as Markdown, and the machine that gave them."""

import json
import os
import platform
from importlib.metadata import version
from pathlib import Path

import psutil

from benchmarks.peers.contest import Bench, Result, Side
from engine.parallel import usable_cores

COLUMNS = ("Work", "Peer", "Voxlens", "Peer's time", "Ratio", "Target", "Accuracy", "Peak MB")
_PEERS = ("nkululeko", "opensmile", "transformers", "speechbrain", "resemblyzer", "torch")


def line(*cells: str) -> str:
    return "| " + " | ".join([*cells, *[""] * (len(COLUMNS) - len(cells))]) + " |"


def result_line(result: Result) -> str:
    ours, theirs = result.ours, result.theirs
    met = result.ratio >= result.target and result.sound
    uars = "" if ours.uar is None else f"UAR {ours.uar:.3f} against {theirs.uar:.3f}"
    return line(
        result.work,
        result.peer,
        _time(ours),
        _time(theirs),
        f"{result.ratio:.1f}×",
        f"{result.target:g}×, {'met' if met else '**missed**'}",
        uars or result.remark,
        f"{ours.peak_mb:,.0f} against {theirs.peak_mb:,.0f}",
    )


def machine(bench: Bench) -> str:
    details = Path("/proc/cpuinfo").read_text().splitlines()
    names = (each.partition(":")[2].strip() for each in details if each.startswith("model name"))
    ours = {name: version(name) for name in ("voxlens", "onnxruntime", "numpy")}
    theirs = json.loads(bench.theirs("versions", *_PEERS).output)
    packages = ", ".join(f"{name} {number}" for name, number in (ours | theirs).items())
    limits = "".join(f" {k}={v}." for k, v in os.environ.items() if k.endswith("_NUM_THREADS"))
    return (
        f"{next(names, platform.machine())}, {usable_cores()} cores, "
        f"{psutil.virtual_memory().total / 2**30:.0f} GB, load {os.getloadavg()[0]:.1f} at the "
        f"start.{limits} Python {platform.python_version()}, {packages}."
    )


def _time(side: Side) -> str:
    return f"{side.seconds:.1f} s" if side.seconds >= 1 else f"{1000 * side.seconds:.1f} ms"
