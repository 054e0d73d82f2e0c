"""A cohort with its audio analysed, ready to train on or to score."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from engine.classifiers.examples import Examples
from engine.classifiers.features import features_of
from engine.classifiers.frames import Frames
from engine.classifiers.protocol import Features
from engine.classifiers.recipe import Recipe
from engine.errors import VoxlensError
from engine.evaluation.target import Target, TargetKind
from engine.files import PathLike
from engine.live.baseline import Baseline, baseline_of
from engine.live.scoring import comparable_part
from engine.progress import Progress
from engine.study.categories import first_conflict
from engine.study.cohort import REPEATED_ROW, Cohort, read_cohort
from engine.study.recordings import Columns, Recording, baselines_for, recordings_in
from engine.study.row_choice import Conditions, rows_where
from engine.study.study_tables import read_table_or_study
from engine.study.tables import Table
from engine.workflows.listening.analysis import Analysis, analyse


@dataclass(frozen=True)
class HeardCohort:
    cohort: Cohort
    recordings: list[Recording]
    """One for each row of the table, as are `analyses`."""
    analyses: list[Analysis]
    recipe: Recipe
    relative: bool
    """Whether features depend on the speaker's baseline."""

    def excluding(self, rows: Iterable[int], reasons: str | Sequence[str]) -> "HeardCohort":
        return replace(self, cohort=self.cohort.excluding(rows, reasons))

    def examples(self) -> Examples:
        """The kept rows as they are scored."""
        return Examples.of(
            [(self._features(row), self.analyses[row].speech.weights) for row in self.cohort.kept]
        )

    def notices(self) -> list[tuple[str, str]]:
        """Each recording of which its decoder had something to say: its name, and what."""
        analysed = zip(self.recordings, self.analyses, strict=True)
        return [(each.name, own.notice) for each, own in analysed if own.notice]

    def with_calm_rows_as_baselines(self, count: int, seed: int) -> "HeardCohort":
        """Set aside `count` calm recordings of each speaker, as a lab would record a baseline."""
        is_baseline = np.zeros(len(self.recordings), dtype=np.bool_)
        random = np.random.default_rng(seed)
        for _, rows in sorted(self._calm_rows.items()):
            is_baseline[random.permutation(rows)[:count]] = True
        return replace(self, cohort=replace(self.cohort, is_baseline=is_baseline))

    def baseline(self, row: int) -> Baseline:
        rows = tuple(self.baseline_rows(row))
        if rows not in self._baselines:
            self._baselines[rows] = self._baseline_from(rows)
        return self._baselines[rows]

    def baseline_rows(self, row: int) -> list[int]:
        own = self._marked_rows.get(self.cohort.speakers[row], [])
        calm = [self.recordings[each] for each in own]
        return [own[place] for place in baselines_for(self.recordings[row], calm)]

    def other_calm_rows(self, row: int) -> list[int]:
        return [other for other in self._calm_rows[self.cohort.speakers[row]] if other != row]

    def comparable_with_baselines(self) -> "HeardCohort":
        """Less what a finished model gives no score for, as where the room changed."""
        analyses, refused = list(self.analyses), {}
        for row in self.cohort.kept:
            if not (baseline := self.baseline(row)).obstacle:
                speech, verdict = comparable_part(analyses[row].speech, baseline)
                if len(speech):
                    analyses[row] = replace(analyses[row], speech=speech)
                else:
                    refused[row] = verdict
        return replace(self, analyses=analyses).excluding(list(refused), list(refused.values()))

    def without_unscorable(self, *, drawing: bool = False) -> "HeardCohort":
        """Leaves out rows that need a baseline and have none, nor, if `drawing`, any to draw."""
        kept = self.cohort.kept.tolist() if self.relative else []
        baselines = [
            self._baseline_from(self.other_calm_rows(row)) if drawing else self.baseline(row)
            for row in kept
        ]
        heard = self.excluding(kept, [baseline.obstacle for baseline in baselines])
        heard.cohort.check_two_classes()
        return heard

    @cached_property
    def _calm_rows(self) -> dict[str, list[int]]:
        """Baseline rows, and rows of the negative class that hold enough speech."""
        audible = np.array([not analysis.obstacle for analysis in self.analyses])
        return self._rows_by_speaker(
            self.cohort.is_baseline | (audible & (self.cohort.labels == 0))
        )

    @cached_property
    def _marked_rows(self) -> dict[str, list[int]]:
        return self._rows_by_speaker(self.cohort.is_baseline)

    @cached_property
    def _baselines(self) -> dict[tuple[int, ...], Baseline]:
        return {}

    def _baseline_from(self, rows: Iterable[int]) -> Baseline:
        return baseline_of([self.analyses[row].speech for row in rows])

    def _features(self, row: int) -> Features | Frames:
        calm = self.baseline(row).mean if self.relative else None
        assert calm is not None or not self.relative, self.baseline(row).obstacle
        return features_of(self.recipe, self.analyses[row].speech, calm)

    def _rows_by_speaker(self, chosen: NDArray[np.bool_]) -> dict[str, list[int]]:
        """In an order that the table's does not affect, so that draws repeat."""
        rows = defaultdict(list)
        for row in sorted(
            np.flatnonzero(chosen),
            key=lambda row: (self.analyses[row].checksum, self.recordings[row].start or 0),
        ):
            rows[str(self.cohort.speakers[row])].append(int(row))
        return rows


def read_recorded_cohort(
    path: PathLike | Table,
    columns: Columns,
    target: str,
    positive: str | None,
    others: Sequence[str] = (),
    like: Target | None = None,
    where: Conditions | None = None,
) -> tuple[Cohort, list[Recording]]:
    """All that can be checked before the slow work starts."""
    table = read_table_or_study(path, [columns.file, columns.speaker, target, *others], target)
    # Unlike in an audit, a row is not taken for a person: a guess would put voices on both sides.
    table.require(columns.file, columns.speaker)
    table = rows_where(table, where or {}, columns)
    listed = recordings_in(table, columns)
    # Rounding in a fit depends on the order of its rows, which should not be the table's.
    places = [
        (each.speaker, each.path.parts, each.start or 0, each.channel or 0) for each in listed
    ]
    order = sorted(range(len(table)), key=places.__getitem__)
    table, recordings = table.take(order), [listed[i] for i in order]
    cohort = read_cohort(table, columns, target, positive, like)
    return _without_repeats(cohort, recordings), recordings


def hear(
    cohort: Cohort,
    recordings: list[Recording],
    recipe: Recipe,
    relative: bool,
    progress: Progress,
    *,
    with_traits: bool = False,
    as_finished_model: bool = False,
) -> HeardCohort:
    if recipe.baseline and cohort.target.kind is not TargetKind.BINARY:
        raise VoxlensError(
            f"The recipe {recipe.name!r} draws baselines from the negative class, so it needs a "
            f"target of two classes, and {cohort.target.name!r} is not one. Choose another recipe."
        )
    calm = np.flatnonzero(cohort.is_baseline & (cohort.reasons == "") & relative)
    needed = [*cohort.kept, *calm]
    checked = relative and as_finished_model
    chosen = [recordings[row] for row in needed]
    made = analyse(chosen, recipe, progress, with_traits=with_traits, with_circumstances=checked)
    found = dict(zip(needed, made, strict=True))
    cohort = cohort.excluding(cohort.kept, [found[row].obstacle for row in cohort.kept])
    cohort = cohort.excluding(calm, [found[row].unreadable for row in calm])
    cohort.check_two_classes()
    unheard = Analysis()
    analyses = [found.get(row, unheard) for row in range(len(recordings))]
    heard = HeardCohort(cohort, recordings, analyses, recipe, relative)
    return heard.comparable_with_baselines() if checked else heard


def _without_repeats(cohort: Cohort, recordings: list[Recording]) -> Cohort:
    keys = [(each.path, each.start, each.end, each.channel, each.speaker) for each in recordings]
    labels = [None if np.isnan(label) else label for label in cohort.labels.tolist()]
    if conflict := first_conflict(keys, labels):
        earlier, later = conflict
        raise cohort.table.fault(
            later,
            cohort.target.name,
            f"{recordings[later].name} has another label in {cohort.table.place_of(earlier)}. "
            "Delete one of the two rows.",
        )
    # Baselines first: a recording that is the reference must not be scored against itself.
    rows = [*np.flatnonzero(cohort.is_baseline), *cohort.kept]
    first = {keys[row]: row for row in reversed(rows)}
    return cohort.excluding([row for row in rows if first[keys[row]] != row], REPEATED_ROW)
