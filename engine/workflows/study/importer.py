"""Saving what an import's rows say, without overwriting what the study holds."""

from collections import defaultdict
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path, PureWindowsPath

from engine.annotations.tiers import TURNS, Segment, ticks
from engine.errors import VoxlensError
from engine.exchange.files import read_annotations
from engine.study.corpora.turns import PARTICIPANT
from engine.study.importing.columns import SCOPES
from engine.study.importing.entries import Entry
from engine.study.importing.preview import ImportPreview
from engine.study.store.annotations import Layer
from engine.study.store.audio_files import AudioFile
from engine.study.store.people import Column, Scope
from engine.study.store.protocol_tiers import BASELINE_LABEL
from engine.study.store.recordings import StudyRecording
from engine.study.store.study import Study
from engine.study.store.tiers import TierSpec
from engine.study.study_tables import STRETCHES
from engine.text import folded

# Not .txt or .csv, which are as often something else.
_ANNOTATIONS_BESIDE = (".textgrid", ".eaf", ".cha", ".rttm")
WITHDRAWN = (
    "This participant has withdrawn. Delete their rows and files, or if they have consented again, "
    "give them a new id."
)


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


class Importer:
    def __init__(self, study: Study, preview: ImportPreview, report: ImportReport) -> None:
        self._study, self._preview, self._report = study, preview, report
        self._scopes = {name: SCOPES[m] for name, m in preview.meanings.items() if m in SCOPES}
        self._annotation_files = cache(_annotation_files_in)
        self._tiers = [name for name in self._scopes if self._is_tier(name)]
        self._claims = {
            (e.path and str(e.path.absolute()), folded(e.speaker)) for e in preview.entries
        }

    def add_recording(self, entries: list[Entry], file: AudioFile | None) -> None:
        """All the rows about one file and one speaker. It belongs in a transaction."""
        first = entries[0]
        number, new = self._place(file, first) if file else (first.existing or 0, False)
        recording = self._study.recordings.get(number)
        for entry in entries:
            self._describe(recording, entry, new and entry is first)
        self._add_stretches(recording, entries)
        if first.path:
            self._add_annotations_beside(recording, first.path)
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

    def _is_tier(self, name: str) -> bool:
        """Whether a column labels stretches, and not whole recordings."""
        values = defaultdict(set)
        for entry in self._preview.entries:
            if entry.stretch and not entry.baseline:
                values[entry.name, folded(entry.speaker)].add(folded(entry.values.get(name, "")))
        if self._scopes[name] is not Scope.RECORDING or not values:
            return False
        return bool(self._study.tiers.find(name)) or any(len(own) > 1 for own in values.values())

    def _place(self, file: AudioFile, entry: Entry) -> tuple[int, bool]:
        """The recording's id, and whether it is new. A sheet corrects whose an earlier one is."""
        recordings = self._study.recordings
        for earlier in recordings.with_checksum(file.checksum):
            same_person = folded(earlier.participant) == folded(entry.speaker)
            still_theirs = (file.original, folded(earlier.participant)) in self._claims
            if earlier.original == file.original and (same_person or not still_theirs):
                self._correct(earlier, entry, same_person)
                return earlier.id, False
        # A folder such as C:\Users\anna names a person, and means nothing on another machine.
        given = PureWindowsPath(entry.name)
        name = given.name if given.anchor else entry.name
        return recordings.insert(file, name, entry.speaker, entry.visit)

    def _correct(self, earlier: StudyRecording, entry: Entry, same_person: bool) -> None:
        visit = entry.visit or earlier.visit
        if same_person and folded(visit) == folded(earlier.visit):
            return
        was, now = (
            ", ".join(filter(None, each))
            for each in [(earlier.participant, earlier.visit), (entry.speaker, visit)]
        )
        stated = entry.row or self._preview.request.pattern
        if not (stated or (same_person and not earlier.visit)):
            self._report.notes.append(
                f"{earlier.name} stays with {was}, though its name says {now}."
            )
            return
        self._study.recordings.move(earlier.id, entry.speaker, visit)
        self._report.notes.append(f"{earlier.name} was moved from {was} to {now}.")
        if not self._study.people.has_data(earlier.participant_id):
            self._study.people.discard_empty(earlier.participant_id)

    def _describe(self, recording: StudyRecording, entry: Entry, new: bool) -> None:
        study = self._study
        if entry.baseline is not None and not entry.stretch:
            if new:
                study.recordings.set_baseline(recording.id, entry.baseline)
            study.conflicts.offer_baseline(recording.id, entry.baseline, self._preview.source)
        for name, value in entry.values.items():
            scope = self._scopes.get(name)
            reference = entry.stretch and entry.baseline and scope is Scope.RECORDING
            if scope and name not in self._tiers and not reference:
                column = study.people.add_column(name, scope)
                self._offer(column, {recording.owner(column.scope)}, value)

    def _offer(self, column: Column, owners: set[int], value: str) -> None:
        for owner in owners:
            self._study.conflicts.offer_field(column, owner, value, self._preview.source)

    def _add_stretches(self, recording: StudyRecording, entries: list[Entry]) -> None:
        """In a tier of labels, a row with no times stands for the whole recording."""
        timed = any(entry.stretch for entry in entries)
        for name in [*self._tiers, *([STRETCHES] if timed else [])]:
            segments = []
            for entry in entries:
                start, end = entry.stretch or (0, None)
                label = entry.values.get(name, "") if name in self._tiers else ""
                label = BASELINE_LABEL if entry.baseline else label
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
            try:
                self._study.tiers.add(TierSpec(name, tier.kind))
            except VoxlensError as error:
                self._report.left_out.append((f"{source.name}, tier {name}", str(error)))
                continue
            self._study.conflicts.offer_layer(
                Layer(recording.id, name), tier.segments, set(), source.name
            )
            if name == TURNS and any(turn.label == PARTICIPANT for turn in tier.segments):
                self._study.conflicts.offer_voice(recording.id, PARTICIPANT, source.name)


def _annotation_files_in(folder: Path) -> dict[str, Path]:
    """By stem. Where there are several, the format that holds the most."""
    files = list(folder.iterdir())
    return {
        file.stem: file
        for suffix in reversed(_ANNOTATIONS_BESIDE)
        for file in files
        if file.suffix.lower() == suffix
    }
