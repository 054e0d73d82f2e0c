"""A private Python with Voxlens in it, which each installer then wraps in its own way.

Nothing is frozen, so worker processes, lazy imports and package metadata work as in a checkout.
"""

import re
import sys
import tempfile
from compileall import compile_dir
from pathlib import Path
from py_compile import PycInvalidationMode

from installers.ffmpeg import replace_ffmpeg
from installers.licences import gather_licences
from installers.manual import write_manual
from installers.pruning import prune
from installers.target import OLDEST_SYSTEMS, Target
from installers.tools import ROOT, UV, remove, run

COMMANDS = {"voxlens": "engine.cli", "voxlens-app": "desktop_app"}
"""And the module that each runs."""
MODELS = ("whisper-tiny", "whisper-tiny@1-3", "transcriber-tiny")
"""The default recipe's encoder, the starter's, and the transcriber that shares their weights."""
# Hundreds of architectures that Voxlens never imports.
NOT_COMPILED = re.compile(r"transformers.models.(?!auto|hubert|wav2vec2|wavlm|whisper|__init__)")


def assemble(target: Target, prefix: Path, installed_at: str = "/opt/voxlens") -> None:
    """`installed_at` replaces `prefix` wherever conda writes a path into a file."""
    site, share = target.site_packages(prefix), prefix / "share" / "voxlens"
    print("Installing Python and the libraries")
    _install_python(target, prefix, installed_at)
    _install_wheels(target, site)
    print("Replacing FFmpeg, and gathering the licences")
    replace_ffmpeg(target.system, site, share / "licences")
    prune(target, prefix)
    gather_licences(target, prefix, share / "licences")
    remove(prefix / "conda-meta")
    print("Adding the encoders and the manual")
    _add_encoders(share / "weights")
    write_manual(share / "manual")
    if target.system != "linux":  # The .deb compiles as it installs, which saves 70 MB.
        print("Compiling bytecode")
        _compile(site.parent, prefix)


def _install_python(target: Target, prefix: Path, installed_at: str) -> None:
    run(
        *("micromamba", "create", "--prefix", prefix, "--relocate-prefix", installed_at),
        *("--no-deps", "--no-pyc", "--always-copy", "--file", target.conda_pins),
        *target.conda_options,
        env=OLDEST_SYSTEMS,
    )


def _install_wheels(target: Target, site: Path) -> None:
    with tempfile.TemporaryDirectory() as wheels:
        run(*UV, "build", "--wheel", "--out-dir", wheels, ROOT)
        run(
            *(*UV, "pip", "install", "--target", site, "--no-deps", "--link-mode=copy"),
            *target.wheel_options,
            *("--requirements", target.wheel_pins, *Path(wheels).glob("*.whl")),
            env={**OLDEST_SYSTEMS, "UV_NO_INSTALLER_METADATA": "1"},
        )


def _add_encoders(weights: Path) -> None:
    """With their graphs for the CPU, which are the same on every system."""
    for name in MODELS:
        run(
            *(sys.executable, "-m", "engine.cli", "models", "get", name),
            cwd=ROOT,
            env={"VOXLENS_WEIGHTS": str(weights), "CUDA_VISIBLE_DEVICES": ""},
        )
    for leftover in list(weights.rglob(".*")):
        remove(leftover)


def _compile(library: Path, prefix: Path) -> None:
    """Users cannot write bytecode into the installed folder, and installers change files' dates."""
    compile_dir(
        library,
        rx=NOT_COMPILED,
        quiet=2,
        workers=0,
        stripdir=prefix,
        invalidation_mode=PycInvalidationMode.UNCHECKED_HASH,
    )
