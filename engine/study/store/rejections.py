"""Raters' segments that were settled as nothing, of which the final tier can show no sign."""

from collections import defaultdict

from engine.annotations.tiers import Segment
from engine.study.store.annotations import Edit, Layer
from engine.study.store.study import Study


def rejection(layer: Layer, segment: Segment) -> tuple[Edit, Edit]:
    """Offer it as a suggestion and dismiss that: the rater's work stays, and it can be undone."""
    offer = (Segment(segment.start, segment.end, machine=True),)
    return Edit(layer, added=offer, by_machine=True), Edit(layer, removed=offer)


def rejected(study: Study, tier: str) -> dict[int, set[tuple[str, int, int]]]:
    """By recording, the rater, start and end of each."""
    rows = study.database.rows(
        "SELECT l.recording, r.name, d.start, d.end FROM dismissed d "
        "JOIN layers l ON l.id = d.layer JOIN raters r ON r.id = l.rater "
        "WHERE l.tier = ? AND r.key != ''",
        [study.tiers.id_of(tier)],
    )
    found = defaultdict(set)
    for recording, rater, start, end in rows:
        found[recording].add((rater, start, end))
    return dict(found)
