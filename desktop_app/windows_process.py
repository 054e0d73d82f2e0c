"""What the window's processes must see to on Windows. Elsewhere, these do nothing."""

import ctypes
import os
import sys

TASKBAR_ID = "Voxlens.Voxlens"
"""The installer gives the Start menu's entry the same."""
_THIS_PROCESS, _BELOW_NORMAL = ctypes.c_void_p(-1), 0x4000


def give_streams() -> None:
    """A windowed program has none, and libraries that print a warning or a bar would crash."""
    for name in ("stdout", "stderr"):
        if getattr(sys, name) is None:
            setattr(sys, name, open(os.devnull, "w", encoding="utf-8", errors="replace"))  # noqa: PTH123, SIM115


def claim_taskbar_button() -> None:
    """Or it would have Python's icon, and pinning it would pin Python."""
    if sys.platform == "win32":
        ctypes.windll.shell32.SetCurrentProcessExplicitAppUserModelID(TASKBAR_ID)


def lower_priority() -> None:
    if sys.platform == "win32":
        ctypes.windll.kernel32.SetPriorityClass(_THIS_PROCESS, _BELOW_NORMAL)
