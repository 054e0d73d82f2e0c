"""A published corpus's folder as a study."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from engine.annotations.tiers import TRANSCRIPT, TURNS, Segment, ticks
from engine.audio.decoding import UnreadableAudioError, audio_notice
from engine.errors import VoxlensError
from engine.exchange.files import read_annotations
from engine.files import PathLike
from engine.phrases import counted
from engine.progress import Progress, ignore_progress
from engine.study.column_names import CORPUS
from engine.study.corpora.contents import Contents, CorpusRecording
from engine.study.corpora.kinds import find_corpus
from engine.study.corpora.turns import PARTICIPANT, fitted, unknown_turns, with_the_rest
from engine.study.store.annotations import Layer
from engine.study.store.people import Scope
from engine.study.store.protocol_tiers import TASK
from engine.study.store.recordings import StudyRecording
from engine.study.store.study import Study, open_or_create_study
from engine.study.store.tiers import TierSpec
from engine.workflows.study.importer import WITHDRAWN, ImportReport
from engine.workflows.study.importing import measure_quality

_SCOPES = {
    **dict.fromkeys(("sex", "education", "split"), Scope.PARTICIPANT),
    **dict.fromkeys((TASK, "fold", CORPUS), Scope.RECORDING),
}
"""Age, labels and scores belong to the visit."""


def import_corpus(
    kind: str,
    folder: PathLike,
    study: PathLike,
    *,
    tasks: str | Sequence[str] = (),
    copy: bool = False,
    whole: bool = False,
    progress: Progress = ignore_progress,
) -> ImportReport:
    """`kind` is androids, e-daic, pitt or adress. Importing again adds only what is new.

    A conversation without its turns is kept out of analyses, unless `whole` lets them hear it all.
    """
    corpus = find_corpus(kind)
    progress("Reading the corpus's lists", 0, 0)
    contents = corpus.read(Path(folder), [tasks] if isinstance(tasks, str) else tasks)
    report = ImportReport(left_out=contents.left_out, notes=contents.notes)
    with open_or_create_study(study) as opened:
        if {r.fields.get(CORPUS) for r in opened.recordings.all()} - {corpus.name}:
            raise VoxlensError(
                f"{opened.folder}: The study has recordings that are not from {corpus.name}. Ids "
                "from two sources can name one person twice, or two alike. Give a new folder."
            )
        conflicts = opened.conflicts.count()
        filer = _Filer(opened, corpus.name, contents, report, copy=copy, whole=whole)
        withdrawn = opened.withdrawn.among(each.speaker for each in contents.recordings)
        for done, each in enumerate(contents.recordings):
            progress("Importing recordings", done, len(contents.recordings))
            if each.speaker in withdrawn:
                report.left_out.append((each.name, WITHDRAWN))
                continue
            try:
                filer.add(each)
                if notice := audio_notice(each.path):
                    report.notes.append(f"{each.name}: {notice}")
            except UnreadableAudioError as error:
                report.left_out.append((each.name, error.cause))
        if not (report.added or report.known):
            raise VoxlensError("Nothing was imported. {}: {}".format(*report.left_out[-1]))
        contents.note_all(
            "Heard whole, the interviewer too, as the participant's turns are missing"
            if whole
            else "Not analysed until the participant's turns are marked or --whole is given",
            filer.without_turns,
        )
        report.conflicts = opened.conflicts.count() - conflicts
        measure_quality(opened, progress)
    return report


class _Filer:
    def __init__(
        self,
        study: Study,
        corpus: str,
        contents: Contents,
        report: ImportReport,
        *,
        copy: bool,
        whole: bool,
    ) -> None:
        self._study, self._corpus, self._contents, self._report = study, corpus, contents, report
        self._copy, self._whole = copy, whole
        self.without_turns: list[str] = []

    def add(self, found: CorpusRecording) -> None:
        """With its values and turns or not at all, so that no interviewer is ever heard."""
        study = self._study
        with (
            study.recordings.receiving(found.path, link=not self._copy) as file,
            study.database.writing(),
        ):
            number, new = study.recordings.insert(file, found.name, found.speaker, found.visit)
            recording = study.recordings.get(number)
            if recording.name.casefold() != found.name.casefold():
                reason = f"It is the same audio as {recording.name}."
                self._report.left_out.append((found.name, reason))
                return
            for name, value in (found.values | {TASK: found.task, CORPUS: self._corpus}).items():
                if value:
                    column = study.people.add_column(name, _SCOPES.get(name, Scope.VISIT))
                    owner = recording.owner(column.scope)
                    study.conflicts.offer_field(column, owner, value, found.name)
            if found.said is not None:
                self._add_tiers(recording, found)
        self._report.added += new
        self._report.known += not new

    def _add_tiers(self, recording: StudyRecording, found: CorpusRecording) -> None:
        duration = ticks(recording.duration)
        said, others = found.said or (), []
        if found.chat:
            with self._contents.noting_faults():
                tiers = {tier.name: tier.segments for tier in read_annotations(found.chat).tiers}
                said = tiers.get(PARTICIPANT, ())
                others = [turn for turn in tiers.get(TURNS, ()) if turn.label != PARTICIPANT]
        said, odd = fitted(said, duration)
        if odd:
            self._report.notes.append(
                f"{found.name}: {counted(odd, 'turn')} ran backwards or past the audio's end. "
                "Check that the times are for this recording."
            )
        if said:
            own = [replace(each, label=PARTICIPANT) for each in said]
            turns = with_the_rest(own + fitted(others, duration)[0], duration)
            self._report.annotated += 1
        else:
            self.without_turns.append(found.name)
            turns = [Segment(0, duration, PARTICIPANT)] if self._whole else unknown_turns(duration)
        for tier, segments in [(TURNS, turns), (TRANSCRIPT, [s for s in said if s.label])]:
            if segments:
                self._study.tiers.add(TierSpec(tier))
                layer = Layer(recording.id, tier)
                self._study.conflicts.offer_layer(layer, segments, set(), found.name)
        if not recording.voice:
            self._study.recordings.set_voice(recording.id, PARTICIPANT)
