"""Two things that files do everywhere else, and that Windows must be asked for in its own way."""

import os
import sys
from pathlib import Path

if sys.platform == "win32":
    import ctypes
    import msvcrt
    from ctypes import wintypes

    _READ, _ADD_FILE, _SHARE_ALL, _EXISTING, _FOLDER = 0x8000_0000, 2, 7, 3, 0x0200_0000
    _create_file = ctypes.WinDLL("kernel32", use_last_error=True).CreateFileW
    _create_file.argtypes = (
        *(wintypes.LPCWSTR, wintypes.DWORD, wintypes.DWORD, wintypes.LPVOID),
        *(wintypes.DWORD, wintypes.DWORD, wintypes.HANDLE),
    )
    _create_file.restype = ctypes.c_ssize_t

    def _open(path: str | os.PathLike[str], access: int, kind: int = 0) -> int:
        handle = _create_file(os.fspath(path), access, _SHARE_ALL, None, _EXISTING, kind, None)
        if handle == -1:
            raise ctypes.WinError(ctypes.get_last_error())
        return msvcrt.open_osfhandle(handle, os.O_RDONLY | os.O_NOINHERIT)


def open_deletable(path: str | os.PathLike[str], flags: int) -> int:
    """An opener for reading, after which the file can still be moved or deleted.

    A recording that is on the screen must not outlast its participant's withdrawal.
    """
    if sys.platform == "win32":
        return _open(path, _READ)
    return os.open(path, flags)


def can_write_in(folder: Path) -> bool:
    """On Windows, `os.access` says so of every folder."""
    if sys.platform == "win32":
        try:
            os.close(_open(folder, _ADD_FILE, _FOLDER))
        except PermissionError:
            return False
        except OSError:  # Some network drives cannot open a folder, which proves nothing.
            return folder.is_dir()
        return True
    return os.access(folder, os.W_OK)
