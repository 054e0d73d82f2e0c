"""The system that an installer is for, as each tool spells it."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from installers.tools import PACKAGING

PYTHON = "3.11"
System = Literal["linux", "windows", "macos"]

_CONDA_PLATFORMS = {"linux": "linux-64", "windows": "win-64", "macos": "osx-arm64"}
_WHEEL_PLATFORMS = {
    "linux": "x86_64-manylinux_2_35",
    "windows": "x86_64-pc-windows-msvc",
    "macos": "aarch64-apple-darwin",
}
OLDEST_MACOS = "14.0"
# The solvers would otherwise ask the system that they run on.
OLDEST_SYSTEMS = {
    "CONDA_OVERRIDE_GLIBC": "2.35",
    "CONDA_OVERRIDE_OSX": OLDEST_MACOS,
    "CONDA_OVERRIDE_WIN": "10",
    "MACOSX_DEPLOYMENT_TARGET": OLDEST_MACOS,
}


@dataclass(frozen=True)
class Target:
    system: System
    gpu: bool = False

    @property
    def name(self) -> str:
        return f"{self.system}-gpu" if self.gpu else self.system

    @property
    def conda_pins(self) -> Path:
        return PACKAGING / "pins" / f"{self.name}.conda.txt"

    @property
    def wheel_pins(self) -> Path:
        return PACKAGING / "pins" / f"{self.name}.wheels.txt"

    @property
    def conda_options(self) -> list[str]:
        platform = _CONDA_PLATFORMS[self.system]
        return ["--yes", "--override-channels", "--channel=conda-forge", f"--platform={platform}"]

    @property
    def wheel_options(self) -> list[str]:
        platform = _WHEEL_PLATFORMS[self.system]
        return [
            f"--python-platform={platform}",
            f"--python-version={PYTHON}",
            "--only-binary=:all:",
        ]

    def site_packages(self, prefix: Path) -> Path:
        library = "Lib" if self.system == "windows" else f"lib/python{PYTHON}"
        return prefix / library / "site-packages"
