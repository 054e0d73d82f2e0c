"""Whether each library that Voxlens requires loads."""

import re
from collections.abc import Iterator
from importlib import import_module
from importlib.metadata import PackageNotFoundError, requires, version

from engine.workflows.doctor.probing import Probe
from engine.workflows.doctor.results import Check, on_this_system, reinstall

_MODULES = {
    "beautifulsoup4": "bs4",
    "matplotlib": "matplotlib.backends.backend_agg",
    "pillow": "PIL.Image",
    "pyarrow": "pyarrow.parquet",
    "scikit-learn": "sklearn.linear_model",
    "scipy": "scipy.signal",
    # Importing it compiles for ten seconds, with this.
    "umap-learn": "numba",
    "webrtcvad-wheels": "webrtcvad",
    "xgboost-cpu": "xgboost",
}
"""Where the name differs, or where only a part loads the native code."""
_OF_THE_WINDOW = ("pyside6-essentials", "pyqtgraph", "qtawesome")
_RUNTIME = on_this_system(
    linux="",
    windows="If a DLL is missing, install Microsoft's Visual C++ Redistributable. Otherwise: ",
    macos="If libomp is missing, run `brew install libomp`. Otherwise: ",
)


def library_probes() -> list[Probe]:
    """But for the window's, and sounddevice, whose import opens the sound system."""
    return [_probe(name) for name in _required() if name not in (*_OF_THE_WINDOW, "sounddevice")]


def window_probes() -> list[Probe]:
    """For a process of their own, since on Windows torch may not load after Qt."""
    qt = Probe("Qt", "desktop_app.probes:check_qt", _RUNTIME + reinstall(_OF_THE_WINDOW[0]))
    return [qt, *map(_probe, _OF_THE_WINDOW[1:])]


def check_library(name: str) -> Iterator[Check]:
    import_module(_MODULES.get(name, name.replace("-", "_")))
    yield Check(name, "ok", version(name))


def _probe(name: str) -> Probe:
    return Probe(name, f"{__name__}:check_library", _RUNTIME + reinstall(name), [name])


def _required() -> list[str]:
    """Of those that stand in for each other on different systems, the one that is installed."""
    wanted = [each for each in requires("voxlens") or [] if "extra ==" not in each]
    by_module: dict[str, list[str]] = {}
    for name in (re.split(r"[^\w.-]", each)[0].lower().replace("_", "-") for each in wanted):
        by_module.setdefault(_MODULES.get(name, name), []).append(name)
    return [next(filter(_is_installed, names), names[0]) for names in by_module.values()]


def _is_installed(name: str) -> bool:
    try:
        return bool(version(name))
    except PackageNotFoundError:
        return False
