"""What a corpus's folder was found to hold."""

import math
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from engine.annotations.tiers import Segment
from engine.errors import VoxlensError
from engine.phrases import listed
from engine.study.categories import same_value
from engine.study.numbers import is_missing, numeric_share, read_numbers
from engine.study.sheets.sheet import number_text
from engine.study.tables import Table


@dataclass(frozen=True)
class CorpusRecording:
    path: Path
    speaker: str
    values: dict[str, str]
    """By column. Blank where the corpus does not say."""
    task: str = ""
    visit: str = ""
    said: Sequence[Segment] | None = None
    """The participant's turns, each labelled with its words if they are known. None where nobody
    else speaks, and empty where somebody does but the turns are missing."""
    chat: Path | None = None
    """A transcript to take the turns from."""

    @property
    def name(self) -> str:
        """Stems repeat across tasks."""
        return "/".join(filter(None, [self.task, self.path.name]))


@dataclass
class Contents:
    recordings: list[CorpusRecording] = field(default_factory=list)
    left_out: list[tuple[str, str]] = field(default_factory=list)
    """Each file, with the reason."""
    notes: list[str] = field(default_factory=list)

    def note_all(self, words: str, names: Sequence[str]) -> None:
        if names:
            self.notes.append(f"{words}: {listed(names, most=len(names))}.")

    @contextmanager
    def noting_faults(self) -> Iterator[None]:
        """One odd file must not cost the rest of the corpus."""
        try:
            yield
        except VoxlensError as error:
            self.notes.append(str(error))


def sex_of(text: str) -> str:
    """Blank for a number, whose coding no corpus states."""
    return next((sex for sex in ("female", "male") if same_value("sex", text, sex)), "")


def cells(table: Table, column: str) -> list[str]:
    """Blank where the value, or the whole column, is missing. pandas's 12.0 is 12."""
    texts = table.texts(column) if table.has(column) else [""] * len(table)
    if any(texts) and numeric_share(texts) == 1:
        numbers = read_numbers(table, column).tolist()
        return ["" if math.isnan(number) else number_text(number) for number in numbers]
    return ["" if is_missing(text) else text for text in texts]
