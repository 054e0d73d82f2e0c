"""The package for Debian and Ubuntu."""

import gzip
from pathlib import Path

from installers.bundle import COMMANDS, NOT_COMPILED, assemble
from installers.target import Target
from installers.tools import PACKAGING, PROJECT, ROOT, run

PREFIX = "opt/voxlens"
FILES = PACKAGING / "linux"


def build(target: Target, work: Path, out: Path, fast: bool) -> Path:
    name, root = "voxlens-gpu" if target.gpu else "voxlens", work / "root"
    assemble(target, root / PREFIX, f"/{PREFIX}")
    _strip_symbols(target, root / PREFIX)
    _add_system_files(root, name)
    _add_control_files(root, name, target.gpu)
    print("Packing")
    run("chmod", "--recursive", "go-w,a+rX", root)
    package = out / f"{name}_{PROJECT['version']}_amd64.deb"
    level = 1 if fast else 3 if target.gpu else 17
    run("dpkg-deb", "--build", "--root-owner-group", "-Zzstd", f"-z{level}", root, package)
    return package


def _strip_symbols(target: Target, prefix: Path) -> None:
    """Not of libraries that were patched for a wheel, which strip would damage."""
    llvm = target.site_packages(prefix).glob("llvmlite/binding/*.so")
    files = (prefix / "bin" / "python3").resolve(), *prefix.glob("lib/*.so*"), *llvm
    large = [file for file in files if not file.is_symlink() and file.stat().st_size > 5e6]
    run("strip", "--strip-unneeded", *large)


def _add_system_files(root: Path, name: str) -> None:
    share = root / "usr" / "share"
    copies = {
        share / "applications" / "voxlens.desktop": FILES / "voxlens.desktop",
        share / "icons/hicolor/scalable/apps/voxlens.svg": ROOT / "resources/icons/voxlens.svg",
    }
    written = {file: source.read_bytes() for file, source in copies.items()}
    notice = f"\nThe licences of all that it bundles are in /{PREFIX}/share/voxlens/licences.\n"
    written[share / "doc" / name / "copyright"] = (ROOT / "LICENSE").read_bytes() + notice.encode()
    changes = (ROOT / "CHANGELOG.md").read_bytes()
    written[share / "doc" / name / "changelog.gz"] = gzip.compress(changes, mtime=0)
    for command, module in COMMANDS.items():
        script = f'#!/bin/sh\nexec /{PREFIX}/bin/python3 -I -B -m {module} "$@"\n'
        written[root / "usr" / "bin" / command] = script.encode()
    for file, content in written.items():
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(content)
        file.chmod(0o755 if content.startswith(b"#!") else 0o644)


def _add_control_files(root: Path, name: str, gpu: bool) -> None:
    kilobytes = run("du", "--summarize", "--apparent-size", "-k", root).split()[0]
    control = (FILES / "control").read_text()
    (root / "DEBIAN").mkdir()
    (root / "DEBIAN" / "control").write_text(
        control.format(
            name=name,
            other="voxlens" if gpu else "voxlens-gpu",
            version=PROJECT["version"],
            kilobytes=kilobytes,
            depends=", ".join((FILES / "depends").read_text().split()),
            device="an NVIDIA GPU where there is one, and the CPU otherwise" if gpu else "the CPU",
        )
    )
    for script in ("postinst", "prerm", "postrm"):
        text = (FILES / script).read_text().replace("@NOT_COMPILED@", NOT_COMPILED.pattern)
        (root / "DEBIAN" / script).write_text(text)
        (root / "DEBIAN" / script).chmod(0o755)
