"""The installer for Windows, which NSIS makes on any system."""

import io
import shutil
import zipfile
from importlib.resources import files
from pathlib import Path, PureWindowsPath

from installers.bundle import assemble
from installers.icon import write_icon
from installers.target import Target
from installers.tools import PACKAGING, PROJECT, ROOT, run

PREFIX = "voxlens-python"
"""Named so that it meets no folder of the user's, wherever they install."""
FILES = PACKAGING / "windows"
_LAUNCHERS = {
    "voxlens.exe": ("t64.exe", "python.exe", "engine.cli"),
    "voxlens-app.exe": ("w64.exe", "pythonw.exe", "desktop_app"),
}
_LONGEST_PATH, _ROOM_FOR_FOLDER = 259, 80
_BESIDE = "cuda"
_OTHERS_LICENCES = f"""
Voxlens comes with libraries and model weights by others, each under its own licence, some under \
the LGPL. They are listed in {PREFIX}\\share\\voxlens\\licences, in the folder that you install to.

Voxlens is for research only: not for diagnosis, lie detection or monitoring people.
"""


def build(target: Target, work: Path, out: Path, fast: bool) -> Path:
    root = work / "root"
    assemble(target, root / PREFIX, "C:/Voxlens")
    _add_own_files(root)
    return pack(target, root, out, fast)


def pack(target: Target, root: Path, out: Path, fast: bool) -> Path:
    print("Packing")
    name = f"Voxlens{'-GPU' if target.gpu else ''}-{PROJECT['version']}-setup"
    settings = _describe(root) | {"COMPRESS": int(not fast)}
    if not target.gpu:
        return _compile(root, out / f"{name}.exe", settings)
    # An NSIS installer holds 2 GB at most, so CUDA lies beside it, and both travel in a zip file.
    folder, cuda = root.with_name(name), target.site_packages(Path(PREFIX)) / "torch" / "lib"
    folder.mkdir()
    (root / cuda).rename(folder / _BESIDE)
    settings |= {"BESIDE": _BESIDE, "BESIDE_GOES_TO": PureWindowsPath(cuda)}
    _compile(root, folder / f"{name}.exe", settings)
    return Path(shutil.make_archive(str(out / name), "zip", folder.parent, folder.name))


def _add_own_files(root: Path) -> None:
    prefix = root / PREFIX
    # Beside python.exe they are found with no PATH, and before any other program's.
    for library in (prefix / "Library" / "bin").glob("*.dll"):
        library.replace(prefix / library.name)
    shutil.rmtree(prefix / "Library")
    # All share the C++ runtime that is loaded first, and torch fails on an older one, such as Qt's.
    for runtime in (prefix / "Lib").rglob("*140*.dll"):
        if (prefix / runtime.name).exists():
            shutil.copyfile(prefix / runtime.name, runtime)
    for folder in sorted(prefix.rglob("*/"), reverse=True):
        if not any(folder.iterdir()):
            folder.rmdir()
    for name, launcher in _LAUNCHERS.items():
        (root / name).write_bytes(_launcher(*launcher))
    write_icon(prefix / "voxlens.ico")
    shutil.copy(FILES / "edit_path.py", prefix)
    run(
        *("x86_64-w64-mingw32-gcc", "-shared", "-nostdlib", "-s", "-Wl,--entry=0"),
        *(FILES / "bcryptprimitives.def", "-o", prefix / "bcryptprimitives.dll"),
    )


def _launcher(stub: str, python: str, module: str) -> bytes:
    """As pip makes them: a program, the interpreter to start, and a zip file for it to run."""
    script = io.BytesIO()
    with zipfile.ZipFile(script, "w") as archive:
        code = f"import runpy\nrunpy.run_module({module!r}, run_name='__main__')\n"
        archive.writestr(zipfile.ZipInfo("__main__.py"), code)
    interpreter = f"#!<launcher_dir>\\{PREFIX}\\{python} -I -B -X utf8\n"
    return (files("distlib") / stub).read_bytes() + interpreter.encode() + script.getvalue()


def _describe(root: Path) -> dict[str, object]:
    """Write the list by which all this is removed again, each folder after its contents."""
    paths = sorted(root.rglob("*"), reverse=True)
    names = [
        str(PureWindowsPath(path.relative_to(root))) + ("\\" if path.is_dir() else "")
        for path in paths
    ]
    if len(longest := max(names, key=len)) > _LONGEST_PATH - _ROOM_FOR_FOLDER:
        raise SystemExit(f"{longest} leaves too little of Windows's longest path for the folder.")
    if len({name.casefold() for name in names}) < len(names) or any(map(Path.is_symlink, paths)):
        raise SystemExit("The bundle holds links, or names that differ only in letter case.")
    listing = "".join(f"{name}\n" for name in names)
    root.with_name("installed-files.txt").write_bytes(listing.encode("utf-16-le"))
    return {
        "LONGEST_FOLDER": _LONGEST_PATH - len(longest) - 1,
        "KILOBYTES": sum(path.stat().st_size for path in paths if path.is_file()) // 1024,
    }


def _compile(root: Path, installer: Path, settings: dict[str, object]) -> Path:
    paragraphs = (ROOT / "LICENSE").read_text(encoding="utf-8").split("\n\n")
    terms = "\n\n".join(" ".join(paragraph.split()) for paragraph in paragraphs)
    root.with_name("licence.txt").write_text(
        f"{terms}\n{_OTHERS_LICENCES}", encoding="utf-8-sig", newline="\r\n"
    )
    settings |= {"VERSION": PROJECT["version"], "PREFIX": PREFIX, "OUT": installer}
    settings |= {"WORK": root.parent, "ROOT": root}
    defines = (f"-D{name}={value}" for name, value in settings.items())
    run("makensis", "-V2", "-WX", *defines, FILES / "voxlens.nsi")
    return installer
