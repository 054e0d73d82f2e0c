"""Choosing the exact versions that installers are built from."""

import json
import re
import tempfile
from pathlib import Path

from installers.target import OLDEST_SYSTEMS, PYTHON, Target
from installers.tools import ROOT, UV, run

TARGETS = [
    *(Target("linux"), Target("linux", gpu=True)),
    *(Target("windows"), Target("windows", gpu=True), Target("macos")),
]

# PyPI's torch for Linux needs 3 GB of CUDA.
_CPU_TORCH = "pytorch=*=cpu_generic*"
# Later ones need an icuuc.dll that Wine 8 lacks, and what is shipped must be what was checked.
_QT_FOR_WINDOWS = "pyside6-essentials<6.10"
_CUDA_FOR_WINDOWS = "cu130"
_LEFT_TO_WHEELS = {
    *("filelock", "fsspec", "jinja2", "markupsafe", "mpmath", "networkx", "numpy", "packaging"),
    *("setuptools", "sympy", "typing-extensions", "typing_extensions"),
}
_UNUSED = {
    *("gmp", "gmpy2", "mpc", "mpfr", "pybind11", "pybind11-abi", "pybind11-global", "cpython"),
    *("pip", "wheel", "tk", "ncurses", "libpython", "vc"),
    *("readline", "ld_impl_linux-64"),  # Under the GPL.
    "ca-certificates",  # The system's own hold the lab's certificates too.
}


def write_pins(target: Target) -> None:
    """Versions that are pinned already stay, where they still fit. Delete a file to renew it."""
    if target == Target("windows", gpu=True):
        _derive_cuda_pins(Target("windows"), target)
        return
    torch_from_conda = target == Target("linux")
    if not target.conda_pins.exists():
        wanted = [f"python={PYTHON}", *([_CPU_TORCH] if torch_from_conda else [])]
        target.conda_pins.write_text("".join(f"{pin}\n" for pin in _conda_pins(target, wanted)))
    with tempfile.TemporaryDirectory() as folder:
        limits = Path(folder, "limits.txt")
        limits.write_text(_QT_FOR_WINDOWS if target.system == "windows" else "")
        run(
            *(*UV, "pip", "compile", ROOT / "pyproject.toml", *target.wheel_options),
            *("--constraints", limits, "--no-header", "--no-annotate"),
            *("--output-file", target.wheel_pins),
            env=OLDEST_SYSTEMS,
        )
    # Triton only compiles kernels, which Voxlens never asks for.
    left_out = ("triton=", *(("torch=", "nvidia-", "cuda-") if torch_from_conda else ()))
    pins = target.wheel_pins.read_text().splitlines(keepends=True)
    target.wheel_pins.write_text("".join(pin for pin in pins if not pin.startswith(left_out)))


def _derive_cuda_pins(plain: Target, gpu: Target) -> None:
    """Only torch differs. Its CUDA build is not on PyPI, so the builder's index must have it."""
    gpu.conda_pins.write_text(plain.conda_pins.read_text())
    pins = plain.wheel_pins.read_text()
    gpu.wheel_pins.write_text(re.sub(r"(?m)^torch==.*", rf"\g<0>+{_CUDA_FOR_WINDOWS}", pins))


def _conda_pins(target: Target, wanted: list[str]) -> list[str]:
    with tempfile.TemporaryDirectory() as folder:
        plan = run(
            *("micromamba", "create", "--dry-run", "--json", "--prefix", Path(folder, "unmade")),
            *(*target.conda_options, *wanted),
            env=OLDEST_SYSTEMS,
        )
    return sorted(
        f"{package['name']}={package['version']}={package['build']}"
        for package in json.loads(plan)["actions"]["LINK"]
        if package["name"] not in _LEFT_TO_WHEELS | _UNUSED
    )
