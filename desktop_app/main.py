"""The `voxlens-app` command."""

import argparse
import multiprocessing
import sys
from pathlib import Path

from desktop_app.windows_process import claim_taskbar_button, give_streams
from engine.faults.crashes import noting_crashes, take_earlier_crashes
from engine.faults.log import report_in_words

ROLE = "window"


def main() -> int:
    multiprocessing.freeze_support()
    give_streams()
    claim_taskbar_button()
    parser = argparse.ArgumentParser(prog="voxlens-app", description="Open the Voxlens window.")
    parser.add_argument(
        "path", nargs="?", type=Path, help="a study, a recording or a table to open"
    )
    path = parser.parse_args().path

    # Workers end by being killed, so their libraries' locks are always left for Python's tracker
    # to remove. It takes its warning options from here.
    sys.warnoptions.append("ignore:resource_tracker:UserWarning")
    try:
        earlier_crashes = take_earlier_crashes(ROLE)
        with noting_crashes(ROLE):
            # Worker processes import this module again, and must stay free of Qt.
            from desktop_app.application import run

            return run(path, earlier_crashes)
    except Exception as error:
        if sys.flags.dev_mode:
            raise
        # Qt itself may be what is broken.
        sys.exit(report_in_words("the window", error))
