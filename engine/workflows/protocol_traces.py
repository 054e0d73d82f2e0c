"""Each recording of a study, replayed against the baseline of its own visit."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

from engine.annotations.tiers import SECOND
from engine.audio.decoding import UnreadableAudioError
from engine.classifiers.model import Model
from engine.live.baseline import Baseline
from engine.live.reading import Reading, check_can_score_live
from engine.live.replay import hear_baseline, replay
from engine.progress import Progress
from engine.study.store.protocol_tiers import MARKERS
from engine.study.store.recordings import StudyRecording
from engine.study.store.study import Study
from engine.study.store.tiers import FINAL
from engine.study.study_tables import listing_of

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
    recordings, done = study.recordings.all(), 0
    for _, grouped in groupby(recordings, lambda each: each.visit_id):
        visit = list(grouped)
        baseline = _baseline(study, model, visit)
        for recording in visit:
            progress("Scoring each window", done, len(recordings))
            done += 1
            reference = Baseline(obstacle=IS_BASELINE) if recording.baseline else baseline
            yield _trace(study, model, recording, reference)


def markers_of(study: Study) -> dict[int, list[tuple[float, str]]]:
    """By recording, as they stand now: the editor can move, add and reword them."""
    found: dict[int, list[tuple[float, str]]] = defaultdict(list)
    for layer, segments in study.annotations.layers(tier=MARKERS, rater=FINAL).items():
        found[layer.recording] += [(each.start / SECOND, each.label) for each in segments]
    return found


def _baseline(study: Study, model: Model, visit: list[StudyRecording]) -> Baseline:
    calm = [each for each in visit if each.baseline and _speaks_alone(study, each)]
    if not calm:
        return Baseline()
    try:
        return hear_baseline(model, [(study.recordings.path(each), None, None) for each in calm])
    except UnreadableAudioError as error:
        return Baseline(obstacle=f"The baseline cannot be read. {error.cause}")


def _trace(study: Study, model: Model, recording: StudyRecording, baseline: Baseline) -> Trace:
    if not _speaks_alone(study, recording):
        return Trace(recording, [], OTHERS_SPEAK)
    try:
        return Trace(recording, replay(model, study.recordings.path(recording), baseline))
    except UnreadableAudioError as error:
        return Trace(recording, [], error.cause)


def _speaks_alone(study: Study, recording: StudyRecording) -> bool:
    listing = listing_of(study, recording)
    return listing.within is None and not listing.obstacle
