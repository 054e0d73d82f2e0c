"""The takes of a protocol study that can be trained on: load tasks with their easy twins."""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass, replace

from engine.errors import VoxlensError
from engine.study.recordings import baseline_rows
from engine.study.store.protocol_tiers import CONDITION, TASK
from engine.study.store.study import Study
from engine.study.study_tables import read_table_or_study
from engine.study.tables import Table
from engine.text import folded

LOAD, EASY = "load", "easy"
NO_TWIN = "Its twin task has no usable take."


@dataclass(frozen=True)
class TwinTasks:
    """Rows are places in `whole`, the study's table."""

    whole: Table
    baselines: list[int]
    paired: list[int]
    unpaired: list[int]

    @property
    def participants(self) -> set[str]:
        speakers = self.whole.texts("speaker")
        return {speakers[row] for row in self.paired}

    def table(self) -> Table:
        """The paired takes and their speakers' baselines. Its path says that it is a part."""
        speakers, people = self.whole.texts("speaker"), self.participants
        calm = [row for row in self.baselines if speakers[row] in people]
        path = self.whole.path.with_name(f"{self.whole.path.name} (twin tasks)")
        return replace(self.whole.take(sorted([*self.paired, *calm])), path=path)


def find_twins(study: Study) -> TwinTasks:
    table = None
    if study.tiers.find(CONDITION):
        table = read_table_or_study(study.folder, (), CONDITION)
    if table is None or not table.has(TASK):
        raise VoxlensError(
            f"{study.folder}: This study has no tasks recorded with a protocol. Record some on the "
            "Protocol page, or use `voxlens train` for other labels."
        )
    labels, calm = table.texts(CONDITION), baseline_rows(table)
    takes = [row for row, label in enumerate(labels) if folded(label) in (LOAD, EASY)]
    twins = TwinTasks(table, [row for row in range(len(table)) if calm[row]], takes, [])
    return without_takes(twins, ())


def without_takes(twins: TwinTasks, lost: Collection[int]) -> TwinTasks:
    """Less `lost` and each take that then lacks its twin: its words would give its label away."""
    table = twins.whole
    keys = list(
        zip(*(map(folded, table.texts(c)) for c in ("speaker", "visit", TASK)), strict=True)
    )
    labels = table.texts(CONDITION)
    left = [row for row in twins.paired if row not in lost]
    sides = defaultdict(set)
    for row in left:
        sides[keys[row]].add(folded(labels[row]))
    whole = {key for key, own in sides.items() if key[-1] and own == {LOAD, EASY}}
    return replace(
        twins,
        paired=[row for row in left if keys[row] in whole],
        unpaired=[*twins.unpaired, *(row for row in left if keys[row] not in whole)],
    )
