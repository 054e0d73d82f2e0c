"""How soon the window appears.

xvfb-run -a -s "-screen 0 1366x768x24" python -m benchmarks.window_startup
"""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

LAUNCHES = 7
UNTIL_FIRST_PAINT = """
import os
from desktop_app import main, window
from PySide6.QtCore import QTimer
window.Window.paintEvent = lambda *_: QTimer.singleShot(0, lambda: os._exit(0))
main.main()
"""


def launch_seconds(folder: Path) -> float:
    began = time.perf_counter()
    environment = {**os.environ, "XDG_CONFIG_HOME": str(folder)}
    subprocess.run([sys.executable, "-c", UNTIL_FIRST_PAINT], env=environment, check=True)
    return time.perf_counter() - began


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        times = [launch_seconds(Path(name)) for _ in range(LAUNCHES)]
        median, worst = statistics.median(times), max(times)
        print(f"Launch to first paint: median {median:.2f} s, worst {worst:.2f} s")


if __name__ == "__main__":
    main()
