"""A study standing for a table."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from engine.annotations.tiers import SECOND, SPEECH, TRANSCRIPT, TURNS, Segment, TierKind
from engine.errors import VoxlensError
from engine.files import PathLike
from engine.findings import Finding
from engine.phrases import counted
from engine.study.cache import CachePlace, as_it_stands
from engine.study.step_order import order_findings
from engine.study.store.annotations import Layer
from engine.study.store.attempts import Attempt
from engine.study.store.protocol_tiers import BASELINE_LABEL, CONDITION, LOST_SAMPLES
from engine.study.store.recordings import StudyRecording
from engine.study.store.study import Study, is_study, open_study
from engine.study.store.tiers import FINAL
from engine.study.tables import Listing, Table, read_table
from engine.study.voices import NO_VOICE, Voices
from engine.text import column_key, folded

STRETCHES = "stretches"
"""The tier that says which parts of a recording to analyse, where the target does not."""
_NEVER_TARGETS = (SPEECH, TURNS, TRANSCRIPT, LOST_SAMPLES)
_SUPERSEDED = "Another take of this step counts."


def read_table_or_study(path: PathLike | Table, expected: Sequence[str], target: str = "") -> Table:
    """A study has a row a recording, or where `target` is a tier, a row a labelled segment."""
    if isinstance(path, Table):
        return path
    if not is_study(Path(path)):
        return read_table(path, expected)
    with open_study(path, write=False) as study:
        return _table(study, target)


def labels_by_tier(path: PathLike) -> dict[str, list[str]]:
    """For a study, the final labels of each tier that could be a target."""
    if not is_study(Path(path)):
        return {}
    with open_study(path, write=False) as study:
        tiers = [
            t.name
            for t in study.tiers.all()
            if t.kind is TierKind.INTERVAL and folded(t.name) not in _NEVER_TARGETS
        ]
        tiers.sort(key=lambda name: folded(name) != CONDITION)
        set_aside = _set_aside(study.attempts.all())
        found = {
            name: [
                s.label
                for recording, own in _by_recording(study, name).items()
                if recording not in set_aside
                for s in _usable(own)
                if folded(s.label) != BASELINE_LABEL
            ]
            for name in tiers
        }
    return {name: labels for name, labels in found.items() if labels}


def _table(study: Study, target: str) -> Table:
    cache = _cache_of(study)
    recordings = study.recordings.all()
    if not recordings:
        raise VoxlensError(f"{study.folder}: The study has no recordings yet. Import some.")
    columns = [column.name for column in study.people.columns()]
    tier = _label_tier(study, target, columns)
    turns = _by_recording(study, TURNS)
    stretches = _by_recording(study, tier or STRETCHES)
    attempts = study.attempts.all()
    set_aside = _set_aside(attempts)
    cells, listings = [], {}
    for recording in recordings:
        voices = Voices(turns.get(recording.id, []), recording.voice)
        path = study.recordings.path(recording)
        listing = _listing(path, cache, voices, set_aside.get(recording.id, ""))
        common = [recording.name, recording.participant, recording.visit]
        common += [recording.fields.get(name, "") for name in columns]
        segments = stretches.get(recording.id, [])
        for own in _stretches(recording, _usable(segments) if tier else segments):
            cells.append(common + own[: 4 if tier else 3])
            listings[len(cells)] = listing
    names = (
        "file",
        "speaker",
        "visit",
        *columns,
        "baseline",
        "start",
        "end",
        *filter(None, [tier]),
    )
    findings = (
        *_findings(study),
        *_unrecorded(study, recordings),
        *order_findings(attempts, target),
    )
    return Table(study.folder, names, cells, list(listings), listings=listings, findings=findings)


def listing_of(study: Study, recording: StudyRecording) -> Listing:
    turns = study.annotations.segments(Layer(recording.id, TURNS))
    path = study.recordings.path(recording)
    return _listing(path, _cache_of(study), Voices(turns, recording.voice))


def _listing(path: Path, cache: CachePlace | None, voices: Voices, obstacle: str = "") -> Listing:
    obstacle = obstacle or NO_VOICE * voices.undecided
    return Listing(path, cache, voices.within(), obstacle, voices.drafted)


def _cache_of(study: Study) -> CachePlace | None:
    return as_it_stands(study.cache) if study.cache else None


def _set_aside(attempts: list[Attempt]) -> dict[int, str]:
    """The takes that are never analysed, whatever the target, each with the reason."""
    return {
        each.recording: "The take was not usable." if each.counts else _SUPERSEDED
        for each in attempts
        if each.recording and not (each.counts and each.usable)
    }


def _findings(study: Study) -> Iterator[Finding]:
    if count := study.conflicts.count():
        yield Finding(
            "unsettled_conflicts",
            f"The study has {count:,} unsettled conflicts from imports or merges, and its own side "
            "of each was used. Settle them on the Cohort page, or with `voxlens study conflicts`.",
        )
    if waiting := study.unfiled.all():
        yield Finding(
            "unfiled_takes",
            f"The study has {counted(len(waiting), 'take')} not yet filed, and so left out. Open "
            "it in the window, which files what a crash left behind.",
        )


def _unrecorded(study: Study, recordings: list[StudyRecording]) -> Iterator[Finding]:
    recorded = {each.participant_id for each in recordings}
    if count := sum(person.id not in recorded for person in study.people.all()):
        yield Finding(
            "no_recording",
            f"The study also lists {counted(count, 'participant')} with no recording, who took no "
            "part in this analysis.",
        )


def _label_tier(study: Study, target: str, columns: list[str]) -> str:
    tier = study.tiers.find(target) if target else None
    if tier is None:
        return ""
    if column_key(tier.name) in map(column_key, columns):
        raise VoxlensError(
            f"{study.folder}: {target!r} is both a column and a tier. Rename it in the editor."
        )
    if tier.kind is TierKind.POINT:
        raise VoxlensError(
            f"{study.folder}: {target!r} holds points, which have no audio. Choose another tier."
        )
    if not any(map(_usable, _by_recording(study, tier.name).values())):
        remedy = (
            "Settle the raters' labels first."
            if tier.rated
            else "Label it, or accept its suggestions."
        )
        raise VoxlensError(f"{study.folder}: The tier {target!r} has no final labels. {remedy}")
    return tier.name


def _by_recording(study: Study, tier: str) -> dict[int, list[Segment]]:
    layers = study.annotations.layers(tier=tier, rater=FINAL)
    return {layer.recording: segments for layer, segments in layers.items()}


def _usable(segments: list[Segment]) -> list[Segment]:
    """A model is never judged against its own suggestions."""
    return [
        each
        for each in segments
        if each.label and not each.machine and each.end > max(0, each.start)
    ]


def _stretches(recording: StudyRecording, segments: list[Segment]) -> Iterator[list[str]]:
    """baseline, start, end and label."""
    if recording.baseline or not segments:
        yield [str(int(recording.baseline)), "", "", ""]
        return
    for each in segments:
        times = [f"{max(0, time) / SECOND:.9f}" for time in (each.start, each.end)]
        yield (
            ["1", *times, ""] if folded(each.label) == BASELINE_LABEL else ["0", *times, each.label]
        )
