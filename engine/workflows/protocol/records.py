"""What a study knows of its protocols' visits, as rows for tables."""

from collections import defaultdict
from datetime import datetime, timedelta
from typing import NamedTuple

from engine.study.store.attempts import Attempt
from engine.study.store.runs import Run
from engine.study.store.study import Study
from engine.workflows.protocol.summary import ratings_of

Row = dict[str, object]


class Record(NamedTuple):
    run: Run
    attempt: Attempt
    ratings: dict[str, int]

    def identity(self) -> Row:
        """A take that is set aside has no condition, so that it slips into no comparison."""
        run, attempt = self.run, self.attempt
        return {
            "participant": run.participant,
            "visit": run.visit,
            "step": attempt.step,
            "task": attempt.facts.task,
            "condition": attempt.facts.condition if attempt.counts and attempt.usable else "",
            "position": run.steps.index(attempt.step) + 1,
            "attempt": attempt.number,
            "counts": int(attempt.counts),
            "usable": int(attempt.usable),
        }

    def rating_columns(self) -> Row:
        return {f"rating_{scale}": value for scale, value in self.ratings.items()}

    def particulars(self) -> Row:
        facts = self.attempt.facts
        return {
            "start_utc": utc(facts.started),
            "end_utc": utc(facts.started, facts.seconds),
            "seconds": facts.seconds,
            "lost_s": sum(end - start for start, end in facts.gaps),
            "problems": " ".join(facts.problems),
            "cautions": " ".join(facts.cautions),
            "protocol": self.run.protocol,
            "device": "; ".join(f"{name}: {value}" for name, value in facts.device.items()),
        }


def records_of(study: Study) -> list[Record]:
    """One for each attempt, by participant and then in the order that they were made."""
    by_run = defaultdict(list)
    for attempt in sorted(study.attempts.all(), key=lambda each: each.facts.started):
        by_run[attempt.run].append(attempt)
    records = []
    for run in study.runs.all():
        ratings, attempts = study.runs.ratings(run), by_run[run.token]
        records += [Record(run, each, ratings_of(each, attempts, ratings)) for each in attempts]
    return records


def utc(started: datetime, seconds: float = 0) -> str:
    """ISO 8601, to the millisecond."""
    moment = started + timedelta(seconds=seconds)
    return moment.isoformat(timespec="milliseconds").replace("+00:00", "Z")
