"""Where the build finds things, and how it runs other programs."""

import os
import shutil
import subprocess
import sys
import tomllib
from collections.abc import Mapping
from pathlib import Path

import platformdirs

ROOT = Path(__file__).resolve().parents[2]
PACKAGING = ROOT / "packaging"
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
CACHE = platformdirs.user_cache_path("voxlens-build", appauthor=False)
UV = (sys.executable, "-m", "uv", "--quiet")


def run(*words: object, cwd: Path | None = None, env: Mapping[str, str] | None = None) -> str:
    """Give what the program printed. `env` adds to this process's environment."""
    name, *arguments = map(str, words)
    program = shutil.which(name)
    if not program:
        sys.exit(f"The build needs {name}. docs/installers.md lists what to install.")
    done = subprocess.run(
        [program, *arguments],
        cwd=cwd,
        env={**os.environ, **(env or {})},
        stdout=subprocess.PIPE,
        encoding="utf-8",
        errors="replace",
    )
    if done.returncode:
        sys.exit(f"{done.stdout}\nThis failed: {name} {' '.join(arguments)}")
    return done.stdout


def remove(path: Path) -> None:
    if path.is_dir() and not path.is_symlink():
        shutil.rmtree(path)
    else:
        path.unlink(missing_ok=True)
