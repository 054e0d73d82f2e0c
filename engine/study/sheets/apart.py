"""Binary formats, read in a process of their own: a damaged file can crash their libraries."""

import json
import subprocess
import sys
from pathlib import Path

from engine.errors import VoxlensError
from engine.study.sheets.sheet import Sheet

SPSS, OLD_EXCEL = "SPSS", "Excel"
_PATIENCE_S = 600


def read_apart(kind: str, content: bytes, path: Path) -> list[Sheet]:
    # Either flag keeps a stray numpy.py in the folder of someone's data from being run. -I is not
    # inherited, and an installed Voxlens needs it against another Python's PYTHONHOME.
    command = [sys.executable, "-I" if sys.flags.isolated else "-P", "-m", __name__]
    command += [kind, str(path)]
    try:
        answer = subprocess.run(
            command, input=content, capture_output=True, check=True, timeout=_PATIENCE_S
        ).stdout
    except subprocess.SubprocessError as error:
        raise VoxlensError(
            f"{path}: This {kind} file cannot be read, and seems damaged. Save it again, or export "
            "it as CSV."
        ) from error
    if isinstance(sheets := json.loads(answer), str):
        raise VoxlensError(sheets)
    return [
        Sheet(grid, name, hidden, first_row=first_row, codes=dict(codes))
        for grid, name, hidden, first_row, codes in sheets
    ]


def _answer(kind: str, content: bytes, path: Path) -> object:
    try:
        if kind == SPSS:
            from engine.study.sheets.spss import read_spss

            sheets = [read_spss(content, path)]
        else:
            from engine.study.sheets.workbooks import read_workbook

            sheets = read_workbook(content, path)
    except VoxlensError as error:
        return str(error)
    return [(s.grid, s.name, s.hidden, s.first_row, list(s.codes.items())) for s in sheets]


if __name__ == "__main__":
    print(json.dumps(_answer(sys.argv[1], sys.stdin.buffer.read(), Path(sys.argv[2]))))
