"""The `voxlens-app` command."""

import argparse
import multiprocessing
from pathlib import Path


def main() -> int:
    multiprocessing.freeze_support()
    parser = argparse.ArgumentParser(prog="voxlens-app", description="Open the Voxlens window.")
    parser.add_argument(
        "path", nargs="?", type=Path, help="a study, a recording or a table to open"
    )
    path = parser.parse_args().path

    # Worker processes import this module again, and must stay free of Qt.
    from desktop_app.application import run

    return run(path)
