"""Taking another station's or another rater's study into this one."""

from dataclasses import dataclass, field, replace

from engine.audio.decoding import UnreadableAudioError
from engine.errors import VoxlensError
from engine.files import PathLike
from engine.progress import Progress, ignore_progress
from engine.study.store.annotations import Layer
from engine.study.store.audio_files import AudioFile
from engine.study.store.people import Column, Scope
from engine.study.store.protocol_tiers import CONDITION
from engine.study.store.recordings import StudyRecording
from engine.study.store.study import Study, open_study
from engine.text import folded
from engine.workflows.protocol.merge import RunMerger


@dataclass
class MergeReport:
    participants: int = 0
    recordings: int = 0
    """How many of each were new."""
    conflicts: int = 0
    """New ones, now in `study.conflicts`. This study's side stands until someone chooses."""
    notes: list[str] = field(default_factory=list)


def merge_study(study: Study, other: PathLike, progress: Progress = ignore_progress) -> MergeReport:
    """`other` is only read. Merging again changes nothing, so an interrupted merge can be rerun."""
    with open_study(other, write=False) as theirs:
        if theirs.folder.samefile(study.folder):
            raise VoxlensError(f"{theirs.folder}: That is this study itself. Choose the other one.")
        theirs.database.check_values(thorough=True)
        merger = _Merger(study, theirs)
        people, conflicts = len(study.people.all()), study.conflicts.count()
        with study.database.writing():
            merger.merge_definitions()
            merger.merge_people()
            merger.runs.merge_runs(merger.names)
        recordings = [
            each for each in theirs.recordings.all() if each.participant_id in merger.names
        ]
        for done, recording in enumerate(recordings):
            progress("Merging recordings", done, len(recordings))
            merger.merge_recording(recording)
        merger.runs.finish()
        merger.merge_outputs()
        if unsettled := theirs.conflicts.count():
            merger.report.notes.append(
                f"{theirs.name} has {unsettled:,} conflicts. Settle them, then merge again."
            )
        return replace(
            merger.report,
            participants=len(study.people.all()) - people,
            conflicts=study.conflicts.count() - conflicts,
        )


class _Merger:
    def __init__(self, ours: Study, theirs: Study) -> None:
        self._ours, self._theirs = ours, theirs
        self._columns: dict[Column, Column] = {}
        self.report = MergeReport()
        self.runs = RunMerger(ours, theirs, self.report.notes)
        self.names: dict[int, str] = {}
        """Our name for each of their participants, by their id, less those who have withdrawn."""

    def merge_definitions(self) -> None:
        ours = self._ours
        self._columns = {
            column: ours.people.add_column(column.name, column.scope)
            for column in self._theirs.people.columns()
        }
        for tier in self._theirs.tiers.all():
            known = ours.tiers.add(tier)
            texts = {label.text for label in known.labels}
            labels = known.labels + tuple(label for label in tier.labels if label.text not in texts)
            ours.tiers.change(
                known.name, replace(known, labels=labels, rated=known.rated or tier.rated)
            )
        for rater in self._theirs.tiers.raters():
            ours.tiers.add_rater(rater)

    def merge_people(self) -> None:
        """One person is known by a token that both studies share, or else by their name."""
        ours, theirs = self._ours.people, self._theirs.people
        our_tokens, their_tokens = ours.tokens(), theirs.tokens()
        our_names = {each.id: each.name for each in ours.all()}
        tokens_of: dict[int | None, list[str]] = {}
        for token, owner in their_tokens.items():
            tokens_of.setdefault(owner, []).append(token)
        withdrawn = self._ours.withdrawn.among(each.name for each in theirs.all())
        for person in theirs.all():
            tokens = tokens_of.get(person.id, [])
            matches = {our_tokens[token] for token in tokens if token in our_tokens}
            if None in matches or (person.name in withdrawn and not matches):
                self.report.notes.append(
                    f"{person.name} has withdrawn from this study and was left out. "
                    f"Withdraw them from {self._theirs.name} too."
                )
                continue
            number = next(iter(matches), None) or ours.add(person.name)
            self.names[person.id] = our_names.get(number, person.name)
            ours.add_tokens(number, tokens)
            self._offer_fields(Scope.PARTICIPANT, number, person.fields)
            for visit, fields in theirs.visits(person.id).items():
                self._offer_fields(Scope.VISIT, ours.add_visit(number, visit), fields)
        gone = tokens_of.get(None, [])
        self.report.notes += [
            f"{our_names[number]} has withdrawn from {self._theirs.name}. Withdraw them here too."
            for number in {our_tokens.get(token) for token in gone}
            if number
        ]
        ours.add_tokens(None, gone)
        self._ours.withdrawn.add_marks(self._theirs.withdrawn.marks())

    def merge_recording(self, recording: StudyRecording) -> None:
        ours, source, name = self._ours, self._theirs.name, self.names[recording.participant_id]
        twins = ours.recordings.with_checksum(recording.checksum)
        visit, take = recording.visit, self.runs.takes.get(recording.id)
        if take:
            name, visit = self.runs.run_of(take).participant, self.runs.run_of(take).visit
            known = ours.attempts.find(take.token)
            number = known.recording if known else None
        else:
            number = next((twin.id for twin in twins if twin.participant == name), None)
        # Which take counts decides its labels, and that is settled apart from them.
        disputed = take and (not take.counts or (known and not known.counts))
        try:
            file = None if number else self._receive(recording)
            with ours.database.writing():
                if file:
                    number, _ = ours.recordings.insert(
                        file, recording.name, name, visit, take=bool(take)
                    )
                    ours.recordings.set_baseline(number, recording.baseline)
                    ours.recordings.set_qualities(
                        {number: recording.quality} if recording.quality else {}
                    )
                    self.report.recordings += 1
                    if twins and twins[0].participant != name:
                        self.report.notes.append(
                            f"{recording.name} is both {name}'s and {twins[0].participant}'s. "
                            "Remove one if that is wrong."
                        )
                assert number
                ours.recordings.add_originals(number, self._theirs.recordings.originals(recording))
                if not disputed:
                    ours.conflicts.offer_baseline(number, recording.baseline, source)
                ours.conflicts.offer_voice(number, recording.voice, source)
                self._merge_values(ours.recordings.get(number), recording)
                for layer in self._theirs.annotations.begun(recording.id):
                    if not (disputed and folded(layer.tier) == CONDITION):
                        self._merge_layer(replace(layer, recording=number), layer)
                if take and file:
                    self.runs.add(take, number)
        finally:
            ours.audio.settle(recording.checksum)

    def merge_outputs(self) -> None:
        theirs, known = self._theirs, {output.token for output in self._ours.outputs.all()}
        for output in theirs.outputs.all():
            if output.token not in known:
                people = [
                    self.names.get(theirs.people.find(name) or 0, "")
                    for name in theirs.outputs.participants(output)
                ]
                self._ours.outputs.insert(output, theirs.outputs.content(output), people)

    def _receive(self, recording: StudyRecording) -> AudioFile:
        file = AudioFile(*(getattr(recording, name) for name in AudioFile.__dataclass_fields__))
        path = self._theirs.recordings.path(recording)
        try:
            if (
                recording.linked
                or self._ours.audio.receive(path, link=False).checksum == file.checksum
            ):
                return file
        except UnreadableAudioError:
            pass
        self.report.notes.append(
            f"The audio of {recording.name} is missing or altered in {self._theirs.name}. "
            "Its annotations were merged; look for the missing audio."
        )
        return file

    def _merge_layer(self, ours: Layer, theirs: Layer) -> None:
        annotations = self._theirs.annotations
        _, ancestors = annotations.versions(theirs)
        self._ours.conflicts.offer_layer(
            ours, annotations.segments(theirs), ancestors, self._theirs.name
        )
        self._ours.annotations.add_dismissed(ours, annotations.dismissed(theirs))

    def _offer_fields(self, scope: Scope, owner: int, fields: dict[str, str]) -> None:
        for theirs, ours in self._columns.items():
            if theirs.scope is ours.scope is scope:
                self._ours.conflicts.offer_field(
                    ours, owner, fields.get(theirs.name, ""), self._theirs.name
                )

    def _merge_values(self, ours: StudyRecording, theirs: StudyRecording) -> None:
        """Of recordings, and of any column that the two studies keep at different scopes."""
        for their_column, column in self._columns.items():
            if column.scope is Scope.RECORDING or column.scope is not their_column.scope:
                value = theirs.fields.get(their_column.name, "")
                self._ours.conflicts.offer_field(
                    column, ours.owner(column.scope), value, self._theirs.name
                )
