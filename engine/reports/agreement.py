"""What is known of the raters' work on one tier, and the same as tables."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, astuple, dataclass
from pathlib import Path

import pandas as pd

from engine.annotations.agreement import Comparison, RatedRecording
from engine.annotations.disagreements import Case, Difference
from engine.annotations.matching import NOT_MARKED, Rating, Rules, Unit
from engine.annotations.tiers import SECOND
from engine.files import PathLike
from engine.reports.folder import publish
from engine.reports.spreadsheet import csv_bytes
from engine.study.store.tiers import TierSpec


@dataclass
class RaterProgress:
    rater: str
    recordings: int = 0
    labelled: int = 0
    unlabelled: int = 0
    unfinished: int = 0
    """Recordings with segments that they have not labelled or not reached."""
    unreached: int = 0
    """Other raters' segments after the place where they stopped."""


@dataclass(frozen=True)
class Agreement:
    tier: TierSpec
    rules: Rules
    recordings_in_study: int
    recordings: Mapping[int, RatedRecording]
    """Those that some rater has labelled."""
    participants: Mapping[int, str]
    progress: Sequence[RaterProgress]
    overall: Comparison
    pairs: Sequence[Comparison]
    cases: Mapping[int, Sequence[Case]]
    """By recording."""

    def all_cases(self) -> Iterator[Case]:
        return (case for own in self.cases.values() for case in own)

    def figures(self) -> pd.DataFrame:
        """A row a figure. The raters are blank in those of everyone together."""
        named = [(("", ""), self.overall), *((pair.raters, pair) for pair in self.pairs)]
        rows = [
            {"rater_1": first, "rater_2": second, "figure": name, **asdict(figure)}
            | {"recordings": comparison.recordings, "tolerance": self.rules.tolerance / SECOND}
            for (first, second), comparison in named
            for name, figure in comparison.figures.items()
        ]
        return pd.DataFrame(rows).astype({"alike": "Int64"})

    def confusion(self) -> pd.DataFrame:
        rows = [
            (*pair.raters, *map(rating_text, ratings), count)
            for pair in self.pairs
            for ratings, count in pair.confusion.items()
        ]
        return pd.DataFrame(rows, columns=["rater_1", "rater_2", "label_1", "label_2", "units"])

    def disagreements(self) -> pd.DataFrame:
        """A row for each unit that is not agreed, with each rater's version."""
        raters = self.overall.raters
        columns = ["file", "speaker", "start", "end", "difference", "settled", "final"]
        columns += [f"{rater}: {part}" for rater in raters for part in ("label", "start", "end")]
        rows = []
        for case in self.all_cases():
            if case.difference is Difference.NONE:
                continue
            recording, unit = self.recordings[case.recording], case.unit
            row: list[object] = [recording.name, self.participants[recording.participant]]
            row += [unit.start / SECOND, unit.end / SECOND, case.difference.value]
            row += [int(case.settled), final_text(case)]
            for rater in raters:
                mark = unit.marks.get(rater)
                times = (mark.start / SECOND, mark.end / SECOND) if mark else (None, None)
                row += [version_text(unit, rater), *times]
            rows.append(row)
        return pd.DataFrame(rows, columns=columns)

    def write(self, folder: PathLike) -> None:
        """As four CSV files."""
        columns = list(asdict(RaterProgress("")))
        tables = {
            "agreement.csv": self.figures(),
            "confusion.csv": self.confusion(),
            "disagreements.csv": self.disagreements(),
            "raters.csv": pd.DataFrame(map(astuple, self.progress), columns=columns),
        }
        files = {name: csv_bytes(table) for name, table in tables.items()}
        publish(Path(folder), files, superseded=())


def rating_text(rating: Rating) -> str:
    return "(not marked)" if rating is NOT_MARKED else rating or "(marked)"


def version_text(unit: Unit, rater: str) -> str:
    if rater not in unit.ratings:
        return "(not rated)"
    return "(divided differently)" if rater in unit.divided else rating_text(unit.ratings[rater])


def final_text(case: Case) -> str:
    labels = dict.fromkeys(rating_text(segment.label) for segment in case.final)
    return ", ".join(labels) or ("(nothing)" if case.rejected else "")
