"""Bringing recordings, a spreadsheet and existing annotations into a study."""

import re
import time
from collections import defaultdict
from dataclasses import replace

from engine.audio.decoding import UnreadableAudioError, audio_notice, read_audio
from engine.audio.quality import Quality, joined_quality, quality_of
from engine.audio.samples import SPEECH_RATE
from engine.parallel import map_on_cores
from engine.progress import Progress, ignore_progress
from engine.segmentation.speech import find_speech
from engine.study.channel_column import channel_of
from engine.study.importing.entries import Entry
from engine.study.importing.preview import ImportPreview
from engine.study.recordings import Recording
from engine.study.store.audio_files import AudioFile
from engine.study.store.recordings import StudyRecording
from engine.study.store.study import Study
from engine.text import folded
from engine.workflows.listening.chapters import chapters_of, divisions_of
from engine.workflows.study.importer import WITHDRAWN, Importer, ImportReport

_Received = tuple[list[Entry], AudioFile | None]
_SAVED_AT_ONCE = 50
_SAVED_EVERY_S = 1


def run_import(
    study: Study, preview: ImportPreview, progress: Progress = ignore_progress
) -> ImportReport:
    """Each recording arrives whole or not at all. After an interruption, run it again."""
    report, conflicts = ImportReport(notes=list(preview.remarks)), study.conflicts.count()
    importer = Importer(study, preview, report)
    withdrawn = study.withdrawn.among(entry.speaker for entry in preview.entries)
    listed = [replace(entry, problem=_problem_of(entry, withdrawn)) for entry in preview.entries]
    by_recording = defaultdict(list)
    for entry in listed:
        if entry.problem:
            report.left_out.append((entry.name or f"row {entry.row}", entry.problem))
        elif entry.name:
            by_recording[entry.path, entry.existing, folded(entry.speaker)].append(entry)
    received: list[_Received] = []
    due = time.monotonic() + _SAVED_EVERY_S
    try:
        for done, entries in enumerate(by_recording.values()):
            # Only what is saved, since a cancel kills the worker and says that it is kept.
            progress("Importing recordings", done - len(received), len(by_recording))
            name, path = entries[0].name, entries[0].path
            try:
                file = study.recordings.receive(path, link=preview.request.link) if path else None
                received.append((entries, file))
                if path and (notice := audio_notice(path)):
                    report.notes.append(f"{name}: {notice}")
            except UnreadableAudioError as error:
                report.left_out.append((name, error.cause))
            if len(received) == _SAVED_AT_ONCE or time.monotonic() > due:
                batch, received = received, []
                _save(study, importer, batch)
                due = time.monotonic() + _SAVED_EVERY_S
    finally:
        _save(study, importer, received)
    importer.add_people([entry for entry in listed if not (entry.name or entry.problem)])
    report.conflicts = study.conflicts.count() - conflicts
    return report


def _save(study: Study, importer: Importer, batch: list[_Received]) -> None:
    """In one transaction, since each waits for the disk several times."""
    try:
        with study.database.writing():
            for entries, file in batch:
                importer.add_recording(entries, file)
    finally:
        for _, file in batch:
            if file:
                study.audio.settle(file.checksum)


def _problem_of(entry: Entry, withdrawn: set[str]) -> str:
    if entry.speaker in withdrawn:
        return WITHDRAWN
    # Python's stand-ins for bytes that are not text, as an old ZIP archive leaves in names.
    if entry.path and re.search("[\ud800-\udfff]", str(entry.path.absolute())):
        return "Its name has letters in an old encoding. Rename it, and any such folder."
    return entry.problem


def measure_quality(study: Study, progress: Progress = ignore_progress) -> None:
    """Of the recordings that have none yet. Those whose audio is missing stay so."""

    def measure(recording: StudyRecording) -> Quality | None:
        path = study.recordings.path(recording)
        return _quality(Recording(path, recording.name, channel=channel_of(recording)))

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


def _quality(recording: Recording) -> Quality | None:
    """A chapter at a time, so that a long recording is never held whole."""
    [division] = divisions_of([recording])
    if isinstance(division, str):
        return None
    parts = []
    for each in chapters_of(recording, division.edges):
        try:
            samples = read_audio(each.path, each.start, each.end, SPEECH_RATE, each.channel).samples
        except UnreadableAudioError:
            return None
        parts.append(quality_of(samples, find_speech(samples, division.most_gain)))
    return joined_quality(parts)
