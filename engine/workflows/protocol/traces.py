"""Each recording of a study, replayed against the baseline of its own visit."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from itertools import groupby
from typing import NamedTuple

from engine.annotations.tiers import SECOND
from engine.audio.decoding import UnreadableAudioError
from engine.classifiers.model import Model
from engine.live.baseline import Baseline
from engine.live.reading import Reading, check_can_score_live
from engine.live.replay import hear_baseline, replay
from engine.progress import Progress
from engine.study.channel_column import channel_of
from engine.study.store.attempts import Attempt
from engine.study.store.protocol_tiers import BASELINE_LABEL, MARKERS
from engine.study.store.recordings import StudyRecording
from engine.study.store.study import Study
from engine.study.store.tiers import FINAL
from engine.study.study_tables import listing_of
from engine.study.visit_baselines import baseline_takes_for, other_microphone

IS_BASELINE = "This is the baseline, which is not scored against itself."
OTHERS_SPEAK = "Several people speak in it, and a trace hears them all. Use `voxlens predict`."


class Trace(NamedTuple):
    recording: StudyRecording
    readings: list[Reading]
    obstacle: str = ""
    """Why there are no readings."""


def traces_of(study: Study, model: Model, progress: Progress) -> Iterator[Trace]:
    check_can_score_live(model)
    for encoder in model.card.recipe.find_encoders():
        encoder.prepare(progress)
    recordings, attempts, done = study.recordings.all(), study.attempts.all(), 0
    for _, grouped in groupby(recordings, lambda each: each.visit_id):
        visit = list(grouped)
        references = _References(study, model, visit, attempts)
        for recording in visit:
            progress("Scoring each window", done, len(recordings))
            done += 1
            yield _trace(study, model, recording, references.of(recording))


def markers_of(study: Study) -> dict[int, list[tuple[float, str]]]:
    """By recording, as they stand now: the editor can move, add and reword them."""
    found: dict[int, list[tuple[float, str]]] = defaultdict(list)
    for layer, segments in study.annotations.layers(tier=MARKERS, rater=FINAL).items():
        found[layer.recording] += [(each.start / SECOND, each.label) for each in segments]
    return found


class _References:
    """What each recording of one visit is scored against."""

    def __init__(
        self, study: Study, model: Model, visit: list[StudyRecording], attempts: list[Attempt]
    ) -> None:
        self._study, self._model = study, model
        self._calm = [each.id for each in visit if each.baseline and _speaks_alone(study, each)]
        own = {each.id for each in visit}
        self._takes = {each.recording: each for each in attempts if each.recording in own}
        self._heard = cache(self._hear)

    def of(self, recording: StudyRecording) -> Baseline:
        take = self._takes.get(recording.id)
        if recording.baseline or (take and take.facts.condition == BASELINE_LABEL):
            return Baseline(obstacle=IS_BASELINE)
        if take is None:
            return self._heard(*self._calm)
        fitting = baseline_takes_for(take, list(self._takes.values()))
        for calm in fitting.values():
            if obstacle := other_microphone(take.facts.device, calm.facts):
                return Baseline(obstacle=obstacle)
        return self._heard(*(fitting[n].recording if n in fitting else n for n in self._calm))

    def _hear(self, *calm: int) -> Baseline:
        if not calm:
            return Baseline()
        recordings = self._study.recordings
        own = list(map(recordings.get, calm))
        whole = [(recordings.path(each), None, None) for each in own]
        try:
            return hear_baseline(self._model, whole, list(map(channel_of, own)))
        except UnreadableAudioError as error:
            return Baseline(obstacle=f"The baseline cannot be read. {error.cause}")


def _trace(study: Study, model: Model, recording: StudyRecording, baseline: Baseline) -> Trace:
    if not _speaks_alone(study, recording):
        return Trace(recording, [], OTHERS_SPEAK)
    path = study.recordings.path(recording)
    try:
        return Trace(recording, replay(model, path, baseline, channel=channel_of(recording)))
    except UnreadableAudioError as error:
        return Trace(recording, [], error.cause)


def _speaks_alone(study: Study, recording: StudyRecording) -> bool:
    listing = listing_of(study, recording)
    return listing.within is None and not listing.obstacle
