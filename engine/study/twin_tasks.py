"""The takes of a protocol study that can be trained on: load tasks with their easy twins."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace

from engine.errors import VoxlensError
from engine.protocols.step import Condition
from engine.study.standard_columns import baseline_rows
from engine.study.store.protocol_tiers import CONDITION, TASK
from engine.study.store.study import Study
from engine.study.study_tables import read_table_or_study
from engine.study.tables import Table
from engine.study.visit_baselines import mismatch
from engine.text import folded

LOAD, EASY = Condition.LOAD.value, Condition.EASY.value
NO_TWIN = "Its twin task has no usable take."
NO_BASELINE = "Its visit has no usable baseline."


@dataclass(frozen=True)
class TwinTasks:
    """Rows are places in `whole`, the study's table."""

    whole: Table
    baselines: list[int]
    paired: list[int]
    left_out: dict[int, str]
    """Each with its reason."""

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
    twins = TwinTasks(table, [row for row in range(len(table)) if calm[row]], takes, {})
    return without_takes(twins, dict(_lacking_a_baseline(study, twins)))


def without_takes(twins: TwinTasks, lost: Mapping[int, str]) -> TwinTasks:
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
    alone = {row: NO_TWIN for row in left if keys[row] not in whole}
    paired = [row for row in left if row not in alone]
    return replace(twins, paired=paired, left_out={**twins.left_out, **lost, **alone})


def _lacking_a_baseline(study: Study, twins: TwinTasks) -> Iterator[tuple[int, str]]:
    """Set against another day, room or microphone, a take would teach that difference."""
    names = list(zip(*map(twins.whole.texts, ("speaker", "visit", "file")), strict=True))
    with_baseline = {names[row][:2] for row in twins.baselines}
    recordings = {each.id: each for each in study.recordings.all()}
    unlike = {}
    for run in study.runs.all():
        attempts = study.attempts.of(run.token)
        for take in attempts:
            if own := recordings.get(take.recording or 0):
                unlike[own.participant, own.visit, own.name] = mismatch(take, attempts)
    for row in twins.paired if with_baseline else ():
        if why := unlike.get(names[row]) if names[row][:2] in with_baseline else NO_BASELINE:
            yield row, why
