"""The part of a merge that concerns protocols: consent, attempts, ratings and unfiled takes."""

import shutil
from collections.abc import Iterator
from dataclasses import replace

from engine.audio.take_recovery import is_being_recorded
from engine.files import replacing
from engine.study.store.attempts import Attempt
from engine.study.store.runs import Run
from engine.study.store.study import Study
from engine.study.store.unfiled_takes import UnfiledTake
from engine.workflows.protocol.filing import recover_takes


class RunMerger:
    """Sittings and attempts are known by their tokens, which every copy of a study shares."""

    def __init__(self, ours: Study, theirs: Study, notes: list[str]) -> None:
        self._ours, self._theirs, self._notes = ours, theirs, notes
        self._attempts = theirs.attempts.all()
        self._runs: dict[str, Run] = {}
        """Theirs as we now have them, less those of people who have withdrawn."""
        self.takes = {each.recording: each for each in self._attempts if each.recording}
        """By their recording's id."""

    def merge_runs(self, names: dict[int, str]) -> None:
        """`names` has our name for each of their participants."""
        ours, theirs = self._ours, self._theirs
        held = {(run.participant_id, run.visit) for run in ours.runs.all()}
        for run in theirs.runs.all():
            if run.participant_id not in names:
                continue
            if (known := ours.runs.find(run.token)) is None:
                person = ours.people.add(names[run.participant_id])
                visit = ours.people.add_visit(person, run.visit)
                known = ours.runs.add(run, visit, theirs.runs.source(run))
                if (person, known.visit) in held:
                    self._notes.append(
                        f"{known.participant} has a different sitting in each study under one "
                        "visit, so their baselines would be mixed. Give a take of one of them "
                        "another visit or speaker, and the rest of that sitting will follow."
                    )
            self._runs[run.token] = known
            ours.runs.add_ratings(run, theirs.runs.ratings(run))
            ours.runs.add_skips(run, theirs.runs.skips(run))

    def run_of(self, attempt: Attempt) -> Run:
        return self._runs[attempt.run]

    def add(self, attempt: Attempt, recording: int | None) -> None:
        """One that is new here. It supersedes ours if they chose it while knowing ours."""
        attempts = self._ours.attempts
        rivals = [each for each in attempts.of(attempt.run, attempt.step) if each.counts]
        attempts.add(attempt.token, attempt.run, attempt.step, recording, attempt.facts)
        if attempt.counts and all(self._theirs.attempts.find(each.token) for each in rivals):
            attempts.choose(attempt.token)
        elif attempt.counts:
            attempts.offer(attempt.token)

    def finish(self) -> None:
        """Once the recordings are merged."""
        for attempt in self._attempts:
            if attempt.run not in self._runs:
                continue
            if not attempt.recording and not self._ours.attempts.find(attempt.token):
                with self._ours.database.writing():
                    self.add(attempt, None)
            if attempt.counts and (ours := self._ours.attempts.find(attempt.token)):
                self._note_another_choice(ours)
        # Only theirs: the window that has our study open may be recording or filing its own.
        brought = list(self._bring_unfiled_takes())
        self._notes += recover_takes(self._ours, takes=brought).notes

    def _note_another_choice(self, attempt: Attempt) -> None:
        if not attempt.counts:
            self._notes.append(
                f"Of {self.run_of(attempt).participant}'s {attempt.step}, another take counts "
                f"here than in {self._theirs.name}. Check it on the Protocol page."
            )

    def _bring_unfiled_takes(self) -> Iterator[UnfiledTake]:
        for take in self._theirs.unfiled.all():
            if take.run not in self._runs or self._ours.attempts.find(take.token):
                continue
            if is_being_recorded(take.path):
                self._notes.append(
                    f"A take of {self._runs[take.run].participant} is not finished in "
                    f"{self._theirs.name}. Merge again once it is filed there."
                )
                continue
            folder = self._ours.unfiled.place(take.run, take.position).parent
            for file in self._theirs.unfiled.files(take):
                with replacing(folder / file.name) as draft:
                    shutil.copy2(file, draft)
            yield replace(take, path=folder / take.path.name)
