"""What a DementiaBank transcript says about its participant."""

import re
from pathlib import Path

from engine.errors import VoxlensError
from engine.study.corpora.contents import sex_of
from engine.text import read_text

_PARTICIPANT = re.compile(r"@ID:[^|\r\n]*\|[^|\r\n]*\| *PAR *\|([^\r\n]*)")


def described_in(chat: Path) -> dict[str, str]:
    """Age, sex, diagnosis and MMSE at that visit."""
    match = _PARTICIPANT.search(read_text(chat))
    if not match:
        raise VoxlensError(f"{chat}: No @ID line describes PAR, so it gives no age or sex.")
    age, sex, diagnosis, _, _, mmse, *_ = [*map(str.strip, match[1].split("|")), *[""] * 5]
    # An age is years;months.days
    years = age.partition(";")[0]
    return {
        "age": years if years.isdecimal() else "",
        "sex": sex_of(sex),
        "diagnosis": diagnosis,
        "mmse": mmse if mmse.isdecimal() else "",
    }
