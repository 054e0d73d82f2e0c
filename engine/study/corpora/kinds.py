"""The corpora that can be imported."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from pathlib import Path

from engine.errors import VoxlensError
from engine.phrases import in_words
from engine.study.corpora.adress import read_adress
from engine.study.corpora.androids import read_androids
from engine.study.corpora.contents import Contents
from engine.study.corpora.edaic import read_edaic
from engine.study.corpora.folders import Folder
from engine.study.corpora.pitt import read_pitt
from engine.text import folded


@dataclass(frozen=True)
class Corpus:
    name: str
    reader: Callable[[Folder, Collection[str], Contents], None]
    example: str
    """Where one of its recordings lies."""
    tasks: tuple[str, ...] = ()
    usual_tasks: tuple[str, ...] = ()

    def read(self, root: Path, tasks: Sequence[str]) -> Contents:
        chosen = list(dict.fromkeys(map(folded, tasks))) or self.usual_tasks
        if unknown := [task for task in chosen if task not in self.tasks]:
            remedy = f"It has {in_words(self.tasks)}." if self.tasks else "Name none."
            raise VoxlensError(f"{self.name} has no task called {unknown[0]!r}. {remedy}")
        contents = Contents()
        self.reader(Folder(root, contents), chosen, contents)
        if not contents.recordings:
            first = "".join(f" {name}: {reason}" for name, reason in contents.left_out[:1])
            raise VoxlensError(
                f"{root}: No recording of {self.name} was found. Give the unpacked corpus's "
                f"folder, with files such as {self.example}.{first}"
            )
        found = {each.task for each in contents.recordings}
        contents.note_all("Tasks with no recording", [t for t in chosen if t not in found])
        if len(found) > 1:
            contents.notes.append(
                f"The study holds the tasks {in_words(sorted(found))}, and an evaluation will mix "
                f"them. The papers treat tasks apart: evaluate with --where task={chosen[0]}."
            )
        return contents


_BOTH = ("reading", "interview")
CORPORA = {
    "androids": Corpus(
        "Androids", read_androids, "Reading-Task/audio/HC/01_CF56_1.wav", _BOTH, _BOTH
    ),
    "e-daic": Corpus("E-DAIC", read_edaic, "300_P/300_AUDIO.wav"),
    "pitt": Corpus(
        "Pitt",
        read_pitt,
        "Control/cookie/002-0.mp3",
        ("cookie", "fluency", "recall", "sentence"),
        ("cookie",),
    ),
    "adress": Corpus("ADReSS", read_adress, "train/Full_wave_enhanced_audio/cc/S001.wav"),
}


def find_corpus(kind: str) -> Corpus:
    for name, corpus in CORPORA.items():
        if name.replace("-", "") == folded(kind).replace("-", ""):
            return corpus
    raise VoxlensError(f"There is no corpus called {kind!r}. Choose one of: {', '.join(CORPORA)}.")
