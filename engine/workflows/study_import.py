"""Bringing recordings, a spreadsheet and existing annotations into a study."""

from collections import defaultdict
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

from engine.annotations.tiers import Segment, ticks
from engine.audio.decoding import UnreadableAudioError, read_audio
from engine.audio.quality import Quality, quality_of
from engine.audio.samples import SPEECH_RATE
from engine.errors import VoxlensError
from engine.exchange.files import read_annotations
from engine.parallel import map_on_cores
from engine.progress import Progress, ignore_progress
from engine.segmentation.speech import find_speech
from engine.study.importing.columns import SCOPES
from engine.study.importing.preview import Entry, ImportPreview
from engine.study.store.annotations import Layer
from engine.study.store.people import Column, Scope
from engine.study.store.recordings import StudyRecording
from engine.study.store.study import Study
from engine.study.store.tiers import TierSpec
from engine.study.study_tables import BASELINE_LABEL
from engine.text import folded

# Not .txt or .csv, which are as often something else.
_ANNOTATIONS_BESIDE = (".textgrid", ".eaf", ".cha", ".rttm")
_SAVED_AT_ONCE = 50


@dataclass
class ImportReport:
    added: int = 0
    known: int = 0
    """Recordings that the study had already. Their blanks were filled."""
    annotated: int = 0
    """Recordings that had an annotation file beside them."""
    conflicts: int = 0
    """New ones, now in `study.conflicts`."""
    left_out: list[tuple[str, str]] = field(default_factory=list)
    """Each file or row, with the reason."""
    notes: list[str] = field(default_factory=list)


def run_import(
    study: Study, preview: ImportPreview, progress: Progress = ignore_progress
) -> ImportReport:
    """Each recording arrives whole or not at all. After an interruption, run it again."""
    report, conflicts = ImportReport(notes=list(preview.remarks)), study.conflicts.count()
    importer = _Importer(study, preview, report)
    by_recording = defaultdict(list)
    for entry in preview.entries:
        if entry.problem:
            report.left_out.append((entry.name or f"row {entry.row}", entry.problem))
        elif entry.name:
            by_recording[entry.path, entry.existing, folded(entry.speaker)].append(entry)
    for done, entries in enumerate(by_recording.values()):
        progress("Importing recordings", done, len(by_recording))
        try:
            importer.add_recording(entries)
        except UnreadableAudioError as error:
            report.left_out.append((entries[0].name, error.cause))
    importer.add_people([entry for entry in preview.entries if not (entry.name or entry.problem)])
    report.conflicts = study.conflicts.count() - conflicts
    return report


def measure_quality(study: Study, progress: Progress = ignore_progress) -> None:
    """Of the recordings that have none yet. Those whose audio is missing stay so."""

    def measure(recording: StudyRecording) -> Quality | None:
        try:
            samples = read_audio(study.recordings.path(recording), rate=SPEECH_RATE).samples
        except UnreadableAudioError:
            return None
        return quality_of(samples, find_speech(samples))

    waiting = [each for each in study.recordings.all() if each.quality is None]
    found = {}
    for done, (each, quality) in enumerate(
        zip(waiting, map_on_cores(measure, waiting), strict=True), 1
    ):
        if quality:
            found[each.id] = quality
        if done % _SAVED_AT_ONCE == 0 or done == len(waiting) or each.duration > 60:
            study.recordings.set_qualities(found)
            found = {}
        progress("Checking each recording's quality", done, len(waiting))


class _Importer:
    def __init__(self, study: Study, preview: ImportPreview, report: ImportReport) -> None:
        self._study, self._preview, self._report = study, preview, report
        self._scopes = {name: SCOPES[m] for name, m in preview.meanings.items() if m in SCOPES}
        self._annotation_files = cache(_annotation_files_in)

    def add_recording(self, entries: list[Entry]) -> None:
        """All the rows about one file and one speaker."""
        study, first = self._study, entries[0]
        file = first.path and study.audio.receive(first.path, link=self._preview.request.link)
        try:
            with study.database.writing():
                number, new = first.existing or 0, False
                if file:
                    name = Path(first.name).name if Path(first.name).is_absolute() else first.name
                    number, new = study.recordings.insert(file, name, first.speaker, first.visit)
                recording = study.recordings.get(number)
                for entry in entries:
                    self._describe(recording, entry, new and entry is first)
                self._add_stretches(recording, [entry for entry in entries if entry.stretch])
                if first.path:
                    self._add_annotations_beside(recording, first.path)
        finally:
            if file:
                study.audio.settle(file.checksum)
        self._report.added += new
        self._report.known += not new

    def add_people(self, entries: list[Entry]) -> None:
        """After the recordings, since a value about recordings goes to each of the person's."""
        study, recordings = self._study, defaultdict(list)
        for recording in study.recordings.all() if entries else ():
            recordings[recording.participant_id].append(recording)
        with study.database.writing():
            for entry in entries:
                person = study.people.add(entry.speaker)
                own = [
                    r for r in recordings[person] if folded(entry.visit) in ("", folded(r.visit))
                ]
                for name, value in entry.values.items():
                    if name not in self._scopes:
                        continue
                    column = study.people.add_column(name, self._scopes[name])
                    owners = {recording.owner(column.scope) for recording in own}
                    if column.scope is Scope.PARTICIPANT:
                        owners = {person}
                    elif column.scope is Scope.VISIT and not owners:
                        owners = {study.people.add_visit(person, entry.visit)}
                    elif value and not owners:
                        reason = f"Its {name} is about recordings, and {entry.speaker} has none."
                        self._report.left_out.append((f"row {entry.row}", reason))
                    self._offer(column, owners, value)

    def _describe(self, recording: StudyRecording, entry: Entry, new: bool) -> None:
        study = self._study
        if entry.baseline is not None and not entry.stretch:
            if new:
                study.recordings.set_baseline(recording.id, entry.baseline)
            study.conflicts.offer_baseline(recording.id, entry.baseline, self._preview.source)
        for name, value in entry.values.items():
            scope = self._scopes.get(name)
            if scope and not (entry.stretch and scope is Scope.RECORDING):
                column = study.people.add_column(name, scope)
                self._offer(column, {recording.owner(column.scope)}, value)

    def _offer(self, column: Column, owners: set[int], value: str) -> None:
        for owner in owners:
            self._study.conflicts.offer_field(column, owner, value, self._preview.source)

    def _add_stretches(self, recording: StudyRecording, entries: list[Entry]) -> None:
        names = [name for name, scope in self._scopes.items() if scope is Scope.RECORDING]
        for name in (names or ["stretches"]) if entries else ():
            segments = []
            for entry in entries:
                assert entry.stretch
                start, end = entry.stretch
                label = BASELINE_LABEL if entry.baseline else entry.values.get(name, "")
                segments.append(
                    Segment(ticks(start), ticks(end or max(start, recording.duration)), label)
                )
            self._study.tiers.add(TierSpec(name))
            self._study.conflicts.offer_layer(
                Layer(recording.id, name), segments, set(), self._preview.source
            )

    def _add_annotations_beside(self, recording: StudyRecording, audio: Path) -> None:
        source = self._annotation_files(audio.parent).get(audio.stem)
        if source is None:
            return
        try:
            found = read_annotations(source)
        except VoxlensError as error:
            self._report.left_out.append((source.name, str(error)))
            return
        self._report.notes += [f"{source.name}: {note}" for note in found.notes]
        self._report.annotated += 1
        for tier in found.tiers:
            name = tier.name.strip() or "unnamed"
            if (known := self._study.tiers.find(name)) and known.kind is not tier.kind:
                name = f"{name} ({tier.kind}s)"
            self._study.tiers.add(TierSpec(name, tier.kind))
            self._study.conflicts.offer_layer(
                Layer(recording.id, name), tier.segments, set(), source.name
            )


def _annotation_files_in(folder: Path) -> dict[str, Path]:
    """By stem. Where there are several, the format that holds the most."""
    files = list(folder.iterdir())
    return {
        file.stem: file
        for suffix in reversed(_ANNOTATIONS_BESIDE)
        for file in files
        if file.suffix.lower() == suffix
    }
