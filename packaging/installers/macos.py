"""Voxlens.app for Apple silicon, in a disk image. It is built on a Mac.

VOXLENS_SIGNER names a Developer ID certificate, and VOXLENS_NOTARY a keychain profile of
notarytool. Without them the app is signed ad hoc.
"""

import os
import plistlib
import sys
from pathlib import Path

from installers.bundle import COMMANDS, assemble
from installers.icon import write_icon
from installers.target import OLDEST_MACOS, PYTHON, Target
from installers.tools import PACKAGING, PROJECT, run

PREFIX = "Contents/Resources/python"
FILES = PACKAGING / "macos"
_MACH_O = (b"\xcf\xfa\xed\xfe", b"\xca\xfe\xba\xbe")


def build(target: Target, work: Path, out: Path, fast: bool) -> Path:
    if sys.platform != "darwin":
        raise SystemExit("Build this on a Mac: it needs Apple's compiler, codesign and hdiutil.")
    app = work / "image" / "Voxlens.app"
    assemble(target, app / PREFIX, f"/Applications/{app.name}/{PREFIX}")
    add_own_files(target, app)
    for name, module in COMMANDS.items():
        run(
            *("clang", "-O2", f"-mmacosx-version-min={OLDEST_MACOS}", f'-DMODULE="{module}"'),
            *(FILES / "launcher.c", "-o", app / "Contents" / "MacOS" / name),
        )
    print("Signing")
    signer = os.environ.get("VOXLENS_SIGNER")
    _sign(app, signer)
    print("Packing")
    (app.parent / "Applications").symlink_to("/Applications")
    image = out / f"Voxlens-{PROJECT['version']}-arm64.dmg"
    run(
        *("hdiutil", "create", "-ov", "-volname", "Voxlens", "-fs", "HFS+"),
        *("-format", "ULFO" if fast else "ULMO", "-srcfolder", app.parent, image),
    )
    if signer:
        run("codesign", "--timestamp", "--sign", signer, image)
    if profile := os.environ.get("VOXLENS_NOTARY"):
        print(run("xcrun", "notarytool", "submit", image, "--keychain-profile", profile, "--wait"))
        run("xcrun", "stapler", "staple", image)  # It fails unless Apple accepted the image.
    return image


def add_own_files(target: Target, app: Path) -> None:
    contents, prefix = app / "Contents", app / PREFIX
    facts = plistlib.loads((FILES / "Info.plist").read_bytes()) | {
        "CFBundleShortVersionString": PROJECT["version"],
        "CFBundleVersion": PROJECT["version"],
        "LSMinimumSystemVersion": OLDEST_MACOS,
    }
    (contents / "Info.plist").write_bytes(plistlib.dumps(facts))
    write_icon(contents / "Resources" / facts["CFBundleIconFile"])
    # Started from here, Python takes the app's name, icon and permissions.
    _link(contents / "MacOS" / "python", prefix / "bin" / f"python{PYTHON}")
    # XGBoost's wheel counts on Homebrew's OpenMP. It imports scikit-learn, so it can share that.
    openmp = target.site_packages(prefix) / "sklearn" / ".dylibs" / "libomp.dylib"
    _link(prefix / "lib" / openmp.name, openmp)


def _link(link: Path, file: Path) -> None:
    link.parent.mkdir(exist_ok=True)
    link.symlink_to(os.path.relpath(file.resolve(strict=True), link.parent.resolve()))


def _sign(app: Path, signer: str | None) -> None:
    """From the inside out, since codesign's --deep does not look among resources."""
    sign = ["codesign", "--force", "--sign", signer or "-"]
    if signer:
        sign += ["--timestamp", "--options", "runtime"]
        # Ad hoc, they are signed already, as all code for Apple silicon must be.
        for file in filter(_is_code, sorted((app / PREFIX).rglob("*"))):
            run(*sign, file)
    python, command = app / PREFIX / "bin" / f"python{PYTHON}", app / "Contents/MacOS/voxlens"
    for program in (python, command, app):
        run(*sign, "--entitlements", FILES / "entitlements.plist", program)
    run("codesign", "--verify", "--strict", app)


def _is_code(path: Path) -> bool:
    if path.is_symlink() or not path.is_file():
        return False
    with path.open("rb") as file:
        return file.read(4) in _MACH_O
