"""Each go at a protocol's step, and which of them counts."""

import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from datetime import datetime

from engine.annotations.tiers import Segment, ticks
from engine.errors import VoxlensError
from engine.study.store.annotations import Annotations, Layer
from engine.study.store.database import Database
from engine.study.store.protocol_tiers import BASELINE_LABEL, CONDITION, CONDITION_TIER
from engine.study.store.recordings import Recordings
from engine.study.store.runs import Runs
from engine.study.store.tiers import Tiers


@dataclass(frozen=True)
class Facts:
    """What happened, which never changes. Times are seconds from `started`."""

    task: str
    condition: str
    """The step's, whether or not this attempt counts."""
    started: datetime
    """Of the first sample, in UTC."""
    seconds: float
    device: dict[str, str] = field(default_factory=dict)
    gaps: tuple[tuple[float, float], ...] = ()
    """The start and end of each stretch of lost samples."""
    markers: tuple[tuple[float, str], ...] = ()
    problems: tuple[str, ...] = ()
    """Why it cannot be used, each with what to do."""
    cautions: tuple[str, ...] = ()
    """Faults that leave it usable."""
    room: tuple[float, ...] = ()
    """The room's profile under most of its speech, to compare with the baseline's."""


@dataclass(frozen=True)
class Attempt:
    token: str
    run: str
    """The run's token."""
    step: str
    number: int
    """From 1, within its step."""
    recording: int | None
    counts: bool
    """At most one of a step's attempts does. The others are superseded."""
    facts: Facts

    @property
    def usable(self) -> bool:
        return not self.facts.problems


class Attempts:
    def __init__(
        self,
        database: Database,
        runs: Runs,
        recordings: Recordings,
        tiers: Tiers,
        annotations: Annotations,
    ) -> None:
        self._database = database
        self._runs = runs
        self._recordings = recordings
        self._tiers = tiers
        self._annotations = annotations

    def all(self) -> list[Attempt]:
        """In the order that they were filed."""
        return self._where("1", [])

    def of(self, run: str, step: str | None = None) -> list[Attempt]:
        return self._where("r.token = ?1 AND (?2 IS NULL OR a.step = ?2)", [run, step])

    def find(self, token: str) -> Attempt | None:
        return next(iter(self._where("a.token = ?", [token])), None)

    def next_number(self, run: str, step: str) -> int:
        return max((each.number for each in self.of(run, step)), default=0) + 1

    def add(self, token: str, run: str, step: str, recording: int | None, facts: Facts) -> None:
        """It does not count until it is chosen."""
        stored = json.dumps(asdict(facts) | {"started": facts.started.isoformat()})
        with self._database.writing() as connection:
            connection.execute(
                "INSERT INTO attempts (token, run, recording, step, number, facts) "
                "VALUES (?, ?, ?, ?, ?, ?)",
                [
                    token,
                    self._runs.id_of(run),
                    recording,
                    step,
                    self.next_number(run, step),
                    stored,
                ],
            )

    def offer(self, token: str) -> Attempt:
        """A retake counts, unless it is unusable and the one that it would supersede is not."""
        with self._database.writing():
            new = self._get(token)
            rivals = [each for each in self.of(new.run, new.step) if each.counts]
            # A take recovered late must not supersede the retake that was made in its place.
            best = max([new, *rivals], key=lambda each: (each.usable, each.facts.started))
            self.choose(best.token)
            return self._get(token)

    def choose(self, token: str) -> None:
        """Only the take that counts, and only if it is usable, has a condition to be trained on."""
        with self._database.writing() as connection:
            chosen = self._get(token)
            connection.execute(
                "UPDATE attempts SET counts = (token = ?) WHERE run = ? AND step = ?",
                [token, self._runs.id_of(chosen.run), chosen.step],
            )
            for attempt in self.of(chosen.run, chosen.step):
                self._label(attempt)

    def _label(self, attempt: Attempt) -> None:
        facts = attempt.facts
        if attempt.recording is None or not facts.condition:
            return
        self._tiers.add(CONDITION_TIER)
        layer, wanted = Layer(attempt.recording, CONDITION), attempt.counts and attempt.usable
        # A segment that someone has trimmed stays as they left it.
        if wanted != bool(self._annotations.segments(layer)):
            segments = [Segment(0, ticks(facts.seconds), facts.condition)] if wanted else []
            self._annotations.apply(self._annotations.replacement(layer, segments))
        if facts.condition == BASELINE_LABEL:
            self._recordings.set_baseline(attempt.recording, wanted)

    def _get(self, token: str) -> Attempt:
        if (found := self.find(token)) is None:
            raise VoxlensError("That take is no longer in the study.")
        return found

    def _where(self, condition: str, values: Sequence[object]) -> list[Attempt]:
        rows = self._database.rows(
            "SELECT a.token, r.token, a.step, a.number, a.recording, a.counts, a.facts "
            f"FROM attempts a JOIN runs r ON r.id = a.run WHERE {condition} ORDER BY a.id",
            values,
        )
        with self._database.parsing():
            return [
                Attempt(token, run, step, number, recording, bool(counts), _facts(facts))
                for token, run, step, number, recording, counts, facts in rows
            ]


def _facts(stored: str) -> Facts:
    facts = json.loads(stored)
    return Facts(
        str(facts["task"]),
        str(facts["condition"]),
        datetime.fromisoformat(facts["started"]),
        float(facts["seconds"]),
        {name: str(value) for name, value in facts["device"].items()},
        tuple((float(start), float(end)) for start, end in facts["gaps"]),
        tuple((float(time), str(text)) for time, text in facts["markers"]),
        tuple(map(str, facts["problems"])),
        tuple(map(str, facts["cautions"])),
        tuple(map(float, facts["room"])),
    )
