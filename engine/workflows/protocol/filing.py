"""Moving a step's take into its study. It listens to the take, so it belongs in a worker."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime, timedelta
from pathlib import Path

from engine.annotations.tiers import Segment, ticks
from engine.audio.decoding import probe_audio
from engine.audio.take_log import STOPPED, TakeLog, read_log
from engine.audio.take_recovery import is_being_recorded, recover
from engine.errors import VoxlensError
from engine.progress import Progress, ignore_progress
from engine.protocols.step import Step
from engine.study.store.annotations import Edit, Layer
from engine.study.store.attempts import Attempt, Facts
from engine.study.store.audio_files import AudioFile
from engine.study.store.people import Scope
from engine.study.store.protocol_tiers import GAP_TIER, MARKER_TIER, POSITION, STEP_TIER, TASK
from engine.study.store.study import Study
from engine.study.store.unfiled_takes import UnfiledTake
from engine.workflows.protocol.checks import Fault, check_take
from engine.workflows.protocol.summary import summarise_visit
from engine.workflows.protocol.visit import Visit, visit_of

_BARE_HEADER_BYTES = 64
_NO_SOUND = "No sound reached the disk. Check the microphone and the free space, and retake it."
_NO_LOG = "Its log is lost, and with it the device and the markers. Its time is approximate."


@dataclass
class Recovery:
    filed: list[Attempt] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    """A line for each take, filed or not, for the user."""


def file_take(study: Study, path: Path, progress: Progress = ignore_progress) -> Attempt:
    """File a closed take of `new_take`'s. If that fails, the take stays for `recover_takes`."""
    if (take := study.unfiled.at(path)) is None:
        raise VoxlensError(f"{path}: This is no take of this study's. Import it instead.")
    if is_being_recorded(path):
        raise VoxlensError(f"{path} is still being recorded. Stop that take first.")
    progress("Checking the take", 0, 0)
    attempt = study.attempts.find(take.token) or _file(study, take)
    study.unfiled.remove(take)
    return attempt


def recover_takes(
    study: Study, progress: Progress = ignore_progress, takes: Sequence[UnfiledTake] | None = None
) -> Recovery:
    """File `takes`, or else whatever a crash or a full disk left behind."""
    recovery, waiting = Recovery(), study.unfiled.left_over() if takes is None else takes
    for done, take in enumerate(waiting):
        progress("Recovering takes", done, len(waiting))
        try:
            attempt = file_take(study, take.path)
        except VoxlensError as error:
            recovery.notes.append(f"A take could not be filed, and stays at {take.path}. {error}")
            continue
        run = study.runs.get(take.run)
        recovery.filed.append(attempt)
        recovery.notes.append(
            f"Recovered {attempt.facts.seconds:.1f} s of {run.participant}'s {attempt.step}."
        )
    return recovery


def _file(study: Study, take: UnfiledTake) -> Attempt:
    run = study.runs.get(take.run)
    if take.position > len(run.steps) or not take.path.is_file():
        raise VoxlensError(f"{take.path}: The visit has no such take. Record the step again.")
    visit = visit_of(study, run)
    step = visit.steps[take.position - 1]
    log = recover(take.path) if _readable_log(take.path) else None
    if take.path.stat().st_size <= _BARE_HEADER_BYTES:
        facts = _facts(step, log or _guessed_log(take.path, 0, 1), 0, [Fault(True, _NO_SOUND)])
        with study.database.writing():
            study.attempts.add(take.token, run.token, step.name, None, facts)
            return study.attempts.offer(take.token)
    seconds, rate, _ = probe_audio(take.path)
    known = log or _guessed_log(take.path, seconds, rate)
    quality, faults, room = check_take(take.path, step, known, _baseline_file(study, visit))
    facts = _facts(step, known, seconds, faults if log else [*faults, Fault(False, _NO_LOG)])
    facts = replace(facts, room=room)
    with study.recordings.receiving(take.path, link=False) as file, study.database.writing():
        if not study.attempts.find(take.token):
            # The study's copy will be the only one, so a withdrawal has no original to name.
            recording = _add_recording(study, visit, step, replace(file, original=""), facts)
            study.recordings.set_qualities({recording: quality})
            study.attempts.add(take.token, run.token, step.name, recording, facts)
        return study.attempts.offer(take.token)


def _baseline_file(study: Study, visit: Visit) -> Path | None:
    numbers = (each.recording for each in summarise_visit(study, visit).baselines)
    files = (study.recordings.path(study.recordings.get(number)) for number in numbers if number)
    return next(files, None)


def _add_recording(study: Study, visit: Visit, step: Step, file: AudioFile, facts: Facts) -> int:
    # Read again inside the transaction, since they may have been renamed or withdrawn meanwhile.
    run = study.runs.get(visit.run.token)
    number = study.attempts.next_number(run.token, step.name)
    name = f"{step.name.replace('/', '-')}, take {number}.wav"
    recording, _ = study.recordings.insert(file, name, run.participant, run.visit, take=True)
    for title, value in [(TASK, step.task), (POSITION, str(visit.position(step)))]:
        if (column := study.people.add_column(title, Scope.RECORDING)).scope is Scope.RECORDING:
            study.people.set_field(column, recording, value)
    for tier, stretches in [
        (STEP_TIER, [(0.0, facts.seconds, step.name)]),
        (MARKER_TIER, [(time, time, text) for time, text in facts.markers]),
        (GAP_TIER, [(start, end, "lost") for start, end in facts.gaps if end > start]),
    ]:
        # A tier of the lab's own by that name must not cost them a take. The attempt has it all.
        if stretches and (study.tiers.find(tier.name) or study.tiers.add(tier)).kind is tier.kind:
            segments = (Segment(ticks(start), ticks(end), text) for start, end, text in stretches)
            study.annotations.apply(Edit(Layer(recording, tier.name), added=tuple(segments)))
    return recording


def _facts(step: Step, log: TakeLog, seconds: float, faults: list[Fault]) -> Facts:
    return Facts(
        step.task,
        str(step.condition),
        log.started,
        seconds,
        log.device,
        tuple((gap.frame / log.rate, (gap.frame + gap.frames) / log.rate) for gap in log.gaps),
        tuple((min(seconds, marker.frame / log.rate), marker.text) for marker in log.markers),
        tuple(fault.message for fault in faults if fault.grave),
        tuple(fault.message for fault in faults if not fault.grave),
    )


def _readable_log(path: Path) -> TakeLog | None:
    with suppress(VoxlensError):
        return read_log(path)
    return None


def _guessed_log(path: Path, seconds: float, rate: int) -> TakeLog:
    last_written = datetime.fromtimestamp(path.stat().st_mtime, UTC)
    return TakeLog(last_written - timedelta(seconds=seconds), rate, ended=STOPPED)
