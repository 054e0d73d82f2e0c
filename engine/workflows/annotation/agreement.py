"""Measuring how far a tier's raters agree."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

from engine.annotations.agreement import RatedRecording, compare
from engine.annotations.disagreements import cases_of
from engine.annotations.matching import Rules, spellings, units_of
from engine.annotations.tiers import Segment, ticks
from engine.annotations.tolerance import DEFAULT_TOLERANCE_S, LARGEST_TOLERANCE_S
from engine.errors import VoxlensError
from engine.files import PathLike
from engine.progress import Progress, ignore_progress
from engine.reports.agreement import Agreement, RaterProgress
from engine.study.store.rejections import rejected
from engine.study.store.study import Study, open_study
from engine.study.store.tiers import FINAL

Work = Mapping[str, Sequence[Segment]]
_RECORDINGS_A_REPORT = 100


def rater_agreement(
    study: PathLike,
    tier: str,
    *,
    tolerance: float = DEFAULT_TOLERANCE_S,
    finished: bool = False,
    progress: Progress = ignore_progress,
) -> Agreement:
    """Kappa, alpha, boundary agreement within `tolerance` seconds, and the disagreements.

    With `finished`, no rater is taken to have stopped short of a recording's end.
    """
    with open_study(study, write=False) as opened:
        return measure_agreement(opened, tier, tolerance, finished, progress)


def measure_agreement(
    study: Study, name: str, tolerance: float, finished: bool, progress: Progress
) -> Agreement:
    if not 0 <= tolerance <= LARGEST_TOLERANCE_S:
        raise VoxlensError(
            f"The tolerance is in seconds, from 0 to {LARGEST_TOLERANCE_S}, so it cannot be "
            f"{tolerance:g}."
        )
    tier = study.tiers.get(name)
    final, work = {}, defaultdict[int, dict[str, Sequence[Segment]]](dict)
    for layer, segments in study.annotations.layers(tier=name).items():
        if layer.rater == FINAL:
            final[layer.recording] = segments
        else:
            work[layer.recording][layer.rater] = [each for each in segments if not each.machine]
    used = (each.label for own in work.values() for layer in own.values() for each in layer)
    rules = Rules(ticks(tolerance), spellings([x.text for x in tier.labels], used), finished)
    every, turned_down = study.recordings.all(), rejected(study, name)
    recordings, cases = {}, {}
    for done, each in enumerate(every):
        if done % _RECORDINGS_A_REPORT == 0:
            progress("Matching the raters’ segments", done, len(every))
        begun = {
            r: own for r, own in work.get(each.id, {}).items() if any(map(rules.is_rating, own))
        }
        if begun:
            units = units_of(begun, rules)
            recordings[each.id] = RatedRecording(
                each.id, each.name, each.participant_id, ticks(each.duration), begun, units
            )
            cases[each.id] = cases_of(
                each.id, units, final.get(each.id, []), turned_down.get(each.id, ()), rules
            )
    raters = [_progress(rater, work, recordings, rules) for rater in sorted(study.tiers.raters())]
    active = [each.rater for each in raters if each.labelled]
    overall, pairs = compare([*recordings.values()], active, rules, progress)
    people = {each.participant_id: each.participant for each in every}
    return Agreement(tier, rules, len(every), recordings, people, raters, overall, pairs, cases)


def _progress(
    rater: str, work: Mapping[int, Work], recordings: Mapping[int, RatedRecording], rules: Rules
) -> RaterProgress:
    progress = RaterProgress(rater)
    for recording, layers in work.items():
        if own := layers.get(rater):
            labelled = sum(map(rules.is_rating, own))
            units = recordings[recording].units if recording in recordings else ()
            unreached = sum(rater in unit.unreached for unit in units)
            progress.recordings += 1
            progress.labelled += labelled
            progress.unlabelled += len(own) - labelled
            progress.unreached += unreached
            progress.unfinished += bool(unreached) or labelled < len(own)
    return progress
