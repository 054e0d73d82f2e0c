"""Marking the participant's turns throughout a study, so that only they are analysed."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field

from engine.annotations.tiers import TURNS, Segment
from engine.audio.decoding import UnreadableAudioError
from engine.audio.samples import SPEECH_RATE
from engine.confounds.controls.voice_space import voice_prior
from engine.encoders.voice_models import BUNDLED_VOICES
from engine.phrases import counted
from engine.progress import Progress, ignore_progress
from engine.segmentation.interviewer import Interview, roles_in, two_voices
from engine.segmentation.speech import Span
from engine.segmentation.turns import hear_cues
from engine.study.channel_column import channel_of
from engine.study.store.annotations import Layer
from engine.study.store.recordings import StudyRecording
from engine.study.store.study import Study
from engine.study.store.tiers import Label, TierSpec
from engine.study.voices import INTERVIEWER, PARTICIPANT
from engine.workflows.annotation.automatic_tiers import HeardSpeech, hearing

_MOST_COMPARED, _COMPARED_SPEECH = 100, 120 * SPEECH_RATE
_LABELS = (Label(PARTICIPANT, "#0072b2"), Label(INTERVIEWER, "#e69f00"))
_TOO_LITTLE = "It has too little speech to tell two voices apart, and is left as it was."


@dataclass
class InterviewerReport:
    removed: list[str] = field(default_factory=list)
    """The names of the recordings in which the interviewer was recognised."""
    undecided: list[str] = field(default_factory=list)
    """These have a guess at their turns, and are left out of analyses until someone confirms it."""
    untouched: int = 0
    """Protocols' takes, and recordings whose turns were accepted or marked before."""
    failed: list[tuple[str, str]] = field(default_factory=list)
    """Each recording's name, with the reason."""

    @property
    def summary(self) -> str:
        sentences = [f"Removed the interviewer from {counted(len(self.removed), 'recording')}."]
        if self.undecided:
            count = len(self.undecided)
            sentences.append(f"Unsure of {count:,}, left out until you confirm who is who.")
        if self.untouched:
            sentences.append(f"Left {self.untouched:,} alone, as marked before or a protocol’s.")
        return " ".join(sentences)


def remove_interviewer(
    study: Study, only: Collection[int] | None = None, progress: Progress = ignore_progress
) -> InterviewerReport:
    """No audio is changed. Each recording is saved as it is done, so a second run carries on."""
    takes = {each.recording for each in study.attempts.all()}
    chosen = [each for each in study.recordings.all() if only is None or each.id in only]
    interviews = [each for each in chosen if each.id not in takes]
    due = [each for each in interviews if not _settled(study, each)]
    report = InterviewerReport(untouched=len(chosen) - len(due))
    compared = interviews[:: len(interviews) // (_MOST_COMPARED + 1) + 1] if due else []
    prints, whole = [], {}
    for done, recording in enumerate(compared):
        progress("Learning the interviewer’s voice", done, len(compared))
        try:
            heard, interview = _hear(study, recording, _COMPARED_SPEECH)
        except UnreadableAudioError:
            continue
        if interview:
            prints.append((recording.participant_id, interview.prints))
        if _opening(heard.speech, _COMPARED_SPEECH) == heard.speech:
            whole[recording.id] = heard, interview
    for done, recording in enumerate(due):
        progress("Finding the participants’ turns", done, len(due))
        try:
            heard, interview = whole.get(recording.id) or _hear(study, recording)
        except UnreadableAudioError as error:
            report.failed.append((recording.name, error.cause))
            continue
        if interview is None:
            report.failed.append((recording.name, _TOO_LITTLE))
            continue
        roles = roles_in(interview, [own for who, own in prints if who != recording.participant_id])
        turns = [(turn.span, PARTICIPANT, turn.confidence) for turn in roles.participant]
        turns += [(turn.span, INTERVIEWER, turn.confidence) for turn in roles.interviewer]
        _save(study, recording, heard.tier(TURNS, sorted(turns)).segments, roles.recognised)
        (report.removed if roles.recognised else report.undecided).append(recording.name)
    return report


def _settled(study: Study, recording: StudyRecording) -> bool:
    turns = study.annotations.segments(Layer(recording.id, TURNS))
    return bool(turns and recording.voice) or any(not turn.machine for turn in turns)


def _hear(
    study: Study, recording: StudyRecording, most: int | None = None
) -> tuple[HeardSpeech, Interview | None]:
    with hearing(study.recordings.path(recording), channel_of(recording), ignore_progress) as heard:
        if not (speech := _opening(heard.speech, most) if most else heard.speech):
            return heard, None
        # Never ECAPA, since the limits for recognising a voice are on this encoder's scale.
        cues = hear_cues(heard.samples, speech, BUNDLED_VOICES, ignore_progress)
    return heard, two_voices(cues, voice_prior()[0])


def _opening(speech: Sequence[Span], most: int) -> list[Span]:
    spans = []
    for span in speech:
        if most > 0:
            spans.append(span)
        most -= span.length
    return spans


def _save(study: Study, recording: StudyRecording, turns: Sequence[Segment], sure: bool) -> None:
    with study.database.writing():
        tier = study.tiers.add(TierSpec(TURNS, labels=_LABELS))
        layer = Layer(recording.id, tier.name)
        study.annotations.apply(study.annotations.suggestion(layer, turns))
        study.recordings.set_voice(recording.id, PARTICIPANT if sure else "")
