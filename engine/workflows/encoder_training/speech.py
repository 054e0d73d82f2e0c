"""From recordings to the clips that an encoder trains on, with whole speakers held out."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from engine.audio.decoding import UnreadableAudioError, read_audio
from engine.audio.samples import SPEECH_RATE
from engine.encoders.embedded import NO_SPEECH
from engine.encoders.training.clips import Clip, Split
from engine.errors import VoxlensError
from engine.evaluation.splits import speaker_folds
from engine.parallel import map_on_cores
from engine.progress import Progress
from engine.segmentation.one_speaker import keep_only, spans_at
from engine.segmentation.speech import Span, find_speech
from engine.segmentation.windows import pack
from engine.study.recordings import Recording
from engine.text import folded
from engine.workflows.listening.checksums import file_checksums

_LONGEST = 5 * SPEECH_RATE
_CONTEXT = SPEECH_RATE // 4
_SHORTEST = SPEECH_RATE // 2
_REPEATED = "The same audio is in an earlier row."


@dataclass(frozen=True)
class TrainingSpeech:
    clips: list[Clip]
    """In an order that depends on their content alone."""
    used: list[Recording]
    left_out: list[tuple[str, str]]


def find_clips(
    recordings: Sequence[Recording], labels: Sequence[int], progress: Progress
) -> TrainingSpeech:
    """A bad file spoils only itself, unless every file is bad."""
    files = file_checksums(recordings, progress)

    def clips_of(at: int) -> list[Clip] | str:
        recording, file = recordings[at], files[recordings[at].path]
        try:
            return (
                recording.obstacle
                or file.unreadable
                or _clips(recording, file.checksum, labels[at])
                or NO_SPEECH
            )
        except UnreadableAudioError as error:
            return error.cause

    clips: dict[tuple[str, int, int], Clip] = {}
    used, left_out = [], []
    for at, found in enumerate(map_on_cores(clips_of, range(len(recordings)))):
        progress("Finding the speech", at + 1, len(recordings))
        if isinstance(found, str) or all(clip.content in clips for clip in found):
            left_out.append((recordings[at].name, found if isinstance(found, str) else _REPEATED))
        else:
            for clip in found:
                clips.setdefault(clip.content, clip)
            used.append(recordings[at])
    if len(clips) < 2:
        first = "".join(f" {name}: {reason}" for name, reason in left_out[:1])
        raise VoxlensError(f"There is too little speech to train on. Add recordings.{first}")
    return TrainingSpeech([clips[content] for content in sorted(clips)], used, left_out)


def split_by_speaker(clips: list[Clip], share: float, seed: int) -> Split:
    """Nobody is held out where a clip's speaker is unknown, since it could be anyone."""
    speakers = np.array([clip.speaker for clip in clips])
    people = len(set(speakers))
    if not share or "" in speakers:
        return Split(clips, [])
    if people < 2:
        raise VoxlensError("Validation needs two speakers. Add more, or give --validation 0.")
    labels = [clip.label for clip in clips]
    held = speaker_folds(speakers, round(min(people, 1 / share)), seed, labels) == 0
    if min(held.sum(), (~held).sum()) < 2:
        raise VoxlensError(
            "There are too few clips to validate on. Add more, or give --validation 0."
        )
    return Split(*([clips[at] for at in np.flatnonzero(side)] for side in (~held, held)))


def _clips(recording: Recording, checksum: bytes, label: int) -> list[Clip]:
    """Each lies within one of the speaker's turns, so reading it later brings in nobody else."""
    samples = read_audio(
        recording.path, recording.start, recording.end, SPEECH_RATE, recording.channel
    ).samples
    since = recording.start or 0
    speech, turns = find_speech(samples), [Span(0, len(samples))]
    if recording.within is not None:
        turns = spans_at(recording.within, since=since)
        speech = keep_only(samples, speech, turns)
    offset, clips = round(since * SPEECH_RATE), []
    for turn in turns:
        own = [Span(max(turn.start, s.start), min(turn.end, s.end)) for s in speech]
        for spans in pack([span for span in own if span.length > 0], _LONGEST):
            start = max(turn.start, spans[0].start - _CONTEXT)
            end = min(turn.end, len(samples), spans[-1].end + _CONTEXT)
            if end - start >= _SHORTEST:
                inside = tuple(Span(span.start - start, span.end - start) for span in spans)
                whole = Span(offset + start, offset + end)
                # One id in two tables may be one person, and so stays on one side.
                speaker = folded(recording.speaker)
                clips.append(
                    Clip(recording.path, checksum, whole, inside, speaker, label, recording.channel)
                )
    return clips
