"""Build an installer into dist/, or choose the versions that installers are built from."""

import argparse
import sys
import tempfile
from importlib import import_module
from pathlib import Path

from installers.pins import TARGETS, write_pins
from installers.target import PYTHON, System, Target
from installers.tools import ROOT

SYSTEMS: dict[str, System] = {"deb": "linux", "windows": "windows", "macos": "macos"}
MOST_MB = 500
"""For a download without CUDA."""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("what", choices=[*SYSTEMS, "pins"])
    parser.add_argument("--gpu", action="store_true", help="bundle CUDA, for NVIDIA's cards")
    parser.add_argument("--fast", action="store_true", help="hardly compress, for trials")
    parser.add_argument("--out", type=Path, default=ROOT / "dist")
    options = parser.parse_args()
    if options.what == "pins":
        for target in TARGETS:
            write_pins(target)
        return
    if not sys.version.startswith(f"{PYTHON}."):
        parser.error(f"Run this with Python {PYTHON}, whose bytecode the installers carry.")
    target = Target(SYSTEMS[options.what], options.gpu)
    if not target.wheel_pins.exists():
        parser.error(f"There is no {target.name} build: {target.wheel_pins} is missing.")
    options.out.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix="voxlens-") as work:
        build = import_module(f"installers.{options.what}").build
        installer = build(target, Path(work), options.out.resolve(), options.fast)
    megabytes = installer.stat().st_size / 1e6
    print(f"{installer}: {megabytes:,.0f} MB")
    if megabytes >= MOST_MB and not (options.gpu or options.fast):
        sys.exit(f"An installer must stay under {MOST_MB} MB.")


if __name__ == "__main__":
    main()
