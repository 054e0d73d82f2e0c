"""Taking out of a bundle what Voxlens never runs."""

import re
from pathlib import Path

from installers.target import Target
from installers.tools import remove

_OF_PREFIX = {
    "linux": [
        *("include", "man", "share/cmake", "share/doc", "share/info", "share/man", "ssl/misc"),
        *("compiler_compat", "etc", "bin/[!pt]*", "bin/pip*", "bin/protoc*", "bin/pydoc*"),
        *("bin/*-config", "bin/torchrun", "bin/torchfrtrace", "bin/python3.1", "lib/python3.1"),
        *("lib/*.a", "lib/*.bak", "lib/cmake", "lib/pkgconfig", "lib/libprotoc*", "lib/libompd*"),
    ],
    "windows": [
        *("bin", "etc", "include", "libs", "Tools", "Scripts", "lib/python3*", "Lib/venv"),
        *("Library/include", "Library/lib", "**/*.pdb", "DLLs/_t*", "DLLs/*_test.pyd"),
        *("Lib/site-packages/setuptools/*.exe", "Lib/site-packages/PySide6/opengl32sw.dll"),
        "Lib/site-packages/onnxruntime/capi/onnxruntime.dll",
    ],
    "macos": ["include", "man", "share/man", "bin/[!p]*", "bin/pip*", "bin/pydoc*", "lib/*.a"],
}
_OF_STANDARD_LIBRARY = [
    *("config-*", "ensurepip", "idlelib", "lib2to3", "pydoc_data", "test", "tkinter", "turtle*"),
    *("lib-dynload/_curses*", "lib-dynload/_tkinter*", "lib-dynload/readline*"),
]
_OF_SITE_PACKAGES = [
    *("bin", "pip", "pip-*", "**/tests", "**/*.a", "**/*.lib", "**/*.pyx", "**/*.pxd", "**/*.c"),
    *("*/include", "nvidia/*/include", "onnx/backend/test", "onnxruntime/capi/libonnxruntime.*"),
    *("pyarrow/*flight*", "pyarrow/*arrow_azure*", "pyarrow/*arrow_gcs*", "pyarrow/*arrow_s3*"),
    *("pyqtgraph/examples", "torch/test", "torch/bin/[!t]*", "torch/bin/test*"),
    # SpeechBrain imports torchaudio, whose libraries load only beside one build of torch.
    "torchaudio/lib/*torchaudio*",
    # Its fonts are under the GPL or Adobe's terms. Reports use DejaVu.
    *("reportlab/fonts/DarkGarden*", "reportlab/fonts/*.pfb"),
    "_sounddevice_data/*/*-asio.dll",  # ASIO is under the GPL or Steinberg's terms.
    # Some of Qt's tools and other modules are under the GPL alone.
    *("PySide6/*.exe", "PySide6/*.app", "PySide6/*.pyi", "PySide6/lib", "PySide6/glue"),
    *("PySide6/assistant", "PySide6/designer", "PySide6/l[iru]*[te]", "PySide6/svgtoqml"),
    *("PySide6/*qml*", "PySide6/doc", "PySide6/scripts", "PySide6/typesystems"),
    *(f"PySide6/**/{part}" for part in ("qml", "libexec", "metatypes", "translations")),
]
_QT_MODULE = re.compile(r"(?:lib)?Qt6?(\w+)\.")
_QT_MODULES_KEPT = {
    *("Core", "DBus", "Gui", "OpenGL", "OpenGLWidgets", "Svg", "Test", "Widgets"),
    *("WaylandClient", "XcbQpa"),
}
_QT_PLUGINS_KEPT = re.compile(
    r"(lib)?q(xcb|wayland|windows|cocoa|offscreen|svg|svgicon|ico|jpeg|gtk3|xdgdesktopportal"
    r"|modernwindowsstyle|macstyle)\.|lib(compose|ibus|xdg-shell|adwaita|bradient)"
)


def prune(target: Target, prefix: Path) -> None:
    site = target.site_packages(prefix)
    for folder, patterns in (
        (prefix, _OF_PREFIX[target.system]),
        (site.parent, _OF_STANDARD_LIBRARY),
        (site, _OF_SITE_PACKAGES),
    ):
        for pattern in patterns:
            for path in list(folder.glob(pattern)):
                remove(path)
    _prune_qt(site / "PySide6")


def _prune_qt(folder: Path) -> None:
    for path in list(folder.rglob("*Qt*")):
        if (module := _QT_MODULE.match(path.name)) and module[1] not in _QT_MODULES_KEPT:
            remove(path)
    for plugin in list(folder.glob("**/plugins/*/*")):
        if not _QT_PLUGINS_KEPT.match(plugin.name):
            remove(plugin)
