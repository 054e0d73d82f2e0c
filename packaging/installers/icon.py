"""The icon, in the formats of Windows and macOS."""

from pathlib import Path

from PIL import ImageQt
from PySide6.QtCore import Qt
from PySide6.QtGui import QImage, QPainter
from PySide6.QtSvg import QSvgRenderer

from installers.tools import ROOT

_SIDE = 1024


def write_icon(path: Path) -> None:
    """`path` ends in .ico or .icns. Each holds several sizes."""
    image = QImage(_SIDE, _SIDE, QImage.Format.Format_ARGB32)
    image.fill(Qt.GlobalColor.transparent)
    with QPainter(image) as painter:
        QSvgRenderer(str(ROOT / "resources" / "icons" / "voxlens.svg")).render(painter)
    ImageQt.fromqimage(image).save(path)
