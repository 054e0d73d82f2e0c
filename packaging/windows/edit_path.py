"""`edit_path.py add|remove user|machine FOLDER`, for the installer.

NSIS cuts strings at 1,024 characters, and would ruin a longer PATH.
"""

import sys
import winreg

_PLACES = {
    "user": (winreg.HKEY_CURRENT_USER, "Environment"),
    "machine": (
        winreg.HKEY_LOCAL_MACHINE,
        r"SYSTEM\CurrentControlSet\Control\Session Manager\Environment",
    ),
}


def edit_path(action: str, whose: str, folder: str) -> None:
    with winreg.CreateKeyEx(*_PLACES[whose], access=winreg.KEY_READ | winreg.KEY_WRITE) as key:
        try:
            path, kind = winreg.QueryValueEx(key, "Path")
        except FileNotFoundError:
            path, kind = "", winreg.REG_EXPAND_SZ
        entries = path.split(";") if path else []
        kept = [entry for entry in entries if entry.casefold() != folder.casefold()]
        added = [folder] if action == "add" else []
        winreg.SetValueEx(key, "Path", 0, kind, ";".join(kept + added))


if __name__ == "__main__":
    edit_path(*sys.argv[1:])
