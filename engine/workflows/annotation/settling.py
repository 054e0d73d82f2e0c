"""Settling the raters' work into the final tier."""

from collections.abc import Iterable
from dataclasses import replace

from engine.annotations.disagreements import Batch, Case, Outcome, revised
from engine.annotations.tiers import Segment
from engine.annotations.tolerance import DEFAULT_TOLERANCE_S
from engine.errors import VoxlensError
from engine.files import PathLike
from engine.progress import Progress, ignore_progress
from engine.reports.agreement import Agreement
from engine.study.store.annotations import Edit, Layer
from engine.study.store.rejections import rejected, rejection
from engine.study.store.study import Study, open_study
from engine.workflows.annotation.agreement import measure_agreement

Decision = tuple[Case, Outcome]


def settle_ratings(
    study: PathLike,
    tier: str,
    batch: str = Batch.AGREED,
    *,
    tolerance: float = DEFAULT_TOLERANCE_S,
    finished: bool = False,
    progress: Progress = ignore_progress,
) -> int:
    """Settle what is "agreed", has a "majority" or has a "single" rating. Gives how many."""
    if batch not in tuple(Batch):
        raise VoxlensError(f"{batch!r} is no way to settle. Choose from: {', '.join(Batch)}.")
    with open_study(study) as opened:
        agreement = measure_agreement(opened, tier, tolerance, finished, progress)
        decisions = batch_decisions(agreement, Batch(batch))
        opened.annotations.apply(*settling_edits(agreement.tier.name, decisions))
    return len(decisions)


def batch_decisions(agreement: Agreement, batch: Batch) -> list[Decision]:
    return [(case, case.majority or ()) for case in agreement.all_cases() if case.belongs_to(batch)]


def settling_edits(tier: str, decisions: Iterable[Decision]) -> list[Edit]:
    """Not yet applied. A case that the final tier has already settled is left as it is."""
    changes: dict[int, tuple[list[Segment], list[Segment]]] = {}
    rejections: list[Edit] = []
    for case, outcome in decisions:
        if case.final:
            continue
        if outcome:
            removed, added = changes.setdefault(case.recording, ([], []))
            removed += case.placeholders
            added += outcome
        elif not case.rejected:
            for rater, mark in case.unit.versions.items():
                rejections += rejection(Layer(case.recording, tier, rater), mark)
    return rejections + [
        Edit(Layer(recording, tier), tuple(removed), tuple(added))
        for recording, (removed, added) in changes.items()
    ]


def after_decision(study: Study, agreement: Agreement, decided: Case) -> Agreement:
    """Brought up to date without working out the figures again."""
    tier, recording = agreement.tier.name, decided.recording
    final = study.annotations.segments(Layer(recording, tier))
    turned_down = rejected(study, tier).get(recording, ())
    cases = revised(agreement.cases[recording], decided, final, turned_down, agreement.rules)
    return replace(agreement, cases={**agreement.cases, recording: cases})
