"""Annotation files into and out of the open recording."""

from collections import Counter
from collections.abc import Generator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QWidget

from desktop_app.jobs.building import Building
from desktop_app.jobs.job import Job
from desktop_app.jobs.steps import Steps
from desktop_app.pages.recordings.annotating.sheet import Sheet
from desktop_app.pages.recordings.annotating.tier_dialog import KEYED_LABELS, with_labels
from desktop_app.state.settings import Settings
from desktop_app.widgets.banner import Banner
from desktop_app.widgets.dialogs import ask_file, ask_new_file
from engine.annotations.tiers import SECOND, Segment, Tier, ticks
from engine.errors import VoxlensError
from engine.exchange.files import READ_SUFFIXES, AnnotationFile, read_annotations, write_annotations
from engine.files import check_outputs
from engine.phrases import counted
from engine.progress import Progress
from engine.study.store.annotations import Edit, Layer
from engine.study.store.recordings import StudyRecording
from engine.study.store.tiers import TierSpec

SPELLINGS = {".textgrid": ".TextGrid"}
OVERRUN = SECOND // 10


class Exchange(QObject):
    def __init__(self, sheet: Sheet, settings: Settings, banner: Banner, parent: QWidget) -> None:
        super().__init__(parent)
        self._sheet, self._settings, self._banner, self._parent = sheet, settings, banner, parent
        self._imported: list[Path] = []
        self._taking: Generator[None, None, None] | None = None
        self.steps = Steps(Job(self))
        self.steps.job.failed.connect(banner.show_error)
        sheet.open_study.replaced.connect(self._stop)
        sheet.open_study.rater_changed.connect(self._stop)

    def ask_import(self) -> None:
        suffixes = (*READ_SUFFIXES, *SPELLINGS.values())
        if path := ask_file(self._parent, self._settings, "Import annotations", suffixes):
            self.import_file(path)

    def import_file(self, path: Path) -> None:
        assert self._sheet.entry
        self._imported.append(path)
        then = partial(self._begin_taking, self._sheet.entry, path)
        self.steps.start(f"Reading {path.name}", lambda progress: read_annotations(path), then)

    def ask_export(self, suffix: str) -> None:
        """Of just what is on show, so that a rater's file holds nothing that they may not see."""
        sheet, entry = self._sheet, self._sheet.entry
        assert entry
        name = Path(entry.name).stem + SPELLINGS.get(suffix, suffix)
        if path := ask_new_file(self._parent, self._settings, "Export annotations", name):
            tiers = [Tier(t.spec.name, t.spec.kind, tuple(t.segments)) for t in sheet.tracks]
            media, duration = sheet.sight.study.recordings.path(entry), ticks(entry.duration)
            inputs = [*self._imported]

            def write(progress: Progress) -> tuple[str, ...]:
                check_outputs([path], inputs)
                return write_annotations(tiers, path, duration=duration, media=media)

            self.steps.start(
                f"Writing {path.name}",
                write,
                partial(self._report, f"Exported {counted(len(tiers), 'tier')} to {path}."),
            )

    def _begin_taking(self, entry: StudyRecording, path: Path, file: AnnotationFile) -> None:
        """Thousands of segments take several turns of the event loop to save and to show."""
        self._taking = self._take(entry, path, file)
        Building(self, self._taking)

    def _stop(self) -> None:
        self.steps.job.cancel()
        if self._taking:
            self._taking.close()

    def _take(
        self, entry: StudyRecording, path: Path, file: AnnotationFile
    ) -> Generator[None, None, None]:
        """Nothing is removed, and nothing that is there already is added again."""
        sight, open_study, notes = self._sheet.sight, self._sheet.open_study, list(file.notes)
        incoming: dict[Layer, Counter[Segment]] = {}
        for tier in file.tiers:
            try:
                layer = sight.layer(entry.id, self._provide(tier))
            except VoxlensError as error:
                notes.append(f"“{tier.name}” was left out. {error}")
            else:
                incoming.setdefault(layer, Counter()).update(tier.segments)
            yield
        edits = []
        for layer, segments in incoming.items():
            # No format marks suggestions, so one that went out must not come back as a second copy.
            present = (replace(s, machine=False, confidence=1.0) for s in sight.segments(layer))
            if added := tuple((segments - Counter(present)).elements()):
                edits.append(Edit(layer, added=added))
        saved = not edits or open_study.edit("Import annotations", *edits)
        yield
        open_study.tiers_changed.emit()
        if not saved:
            return
        new = [each for edit in edits for each in edit.added]
        if known := sum(each.total() for each in incoming.values()) - len(new):
            notes.append(f"Left out as there already: {counted(known, 'segment')}.")
        if late := sum(each.end > ticks(entry.duration) + OVERRUN for each in new):
            notes.append(
                f"Past the end of the recording: {counted(late, 'segment')}. "
                "If the file belongs to another recording, undo the import."
            )
        self._report(f"Imported {counted(len(new), 'segment')} from {path.name}.", notes)

    def _provide(self, tier: Tier) -> TierSpec:
        sight = self._sheet.sight
        spec = TierSpec(tier.name, tier.kind, rated=bool(sight.rater))
        # A few labels that recur, as speakers do, are a set. Words are not.
        labels = sorted({each.label for each in tier.segments})
        if len(labels) <= min(KEYED_LABELS, len(tier.segments) // 2):
            spec = with_labels(spec, labels)
        spec = sight.study.tiers.add(spec)
        if not sight.may_edit(spec):
            raise VoxlensError("A rater can import only into rated tiers.")
        return spec

    def _report(self, outcome: str, notes: Sequence[str]) -> None:
        self._banner.tell("warning" if notes else "good", "\n".join([outcome, *notes]))
