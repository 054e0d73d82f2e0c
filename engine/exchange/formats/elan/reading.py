"""Giving every ELAN annotation a time in the recording, as ELAN's timeline draws it."""

from collections import defaultdict
from collections.abc import Iterator
from graphlib import CycleError, TopologicalSorter
from itertools import groupby, pairwise

from engine.exchange.formats.elan.document import REMEDY, Annotation, Document, DocumentTier
from engine.exchange.overlaps import rejoined
from engine.exchange.source import Source
from engine.exchange.wording import quoted, seconds
from engine.phrases import counted, listed

_Span = tuple[int, int]


def read(source: Source) -> None:
    document = Document(source)
    spans = _spans(source, document)
    origin = _origin(document)
    for tier in document.tiers:
        segments = []
        for each in tier.annotations:
            start, end = spans[each.id]
            segments.append(source.segment(start + origin, end + origin, each.label, each.line))
        source.add_tier(tier.name, segments)
    source.tiers = rejoined(source.tiers)
    if origin:
        source.notes.append(
            f"The media's time origin, {seconds(origin)} s, is added to every time, "
            "so that times count from the start of the recording."
        )
    if estimates := list(_estimates(document)):
        source.notes.append(
            "Annotations without times of their own share the time around them evenly: "
            f"{listed(estimates)}."
        )
    if document.unkept:
        source.notes.append(f"These are not kept: {', '.join(dict.fromkeys(document.unkept))}.")


def _origin(document: Document) -> int:
    """Where ELAN's time 0 falls in the sound file, or failing that in the first media file."""
    sounds = [origin for kind, origin in document.origins if kind.startswith("audio")]
    return [*sounds, *(origin for _, origin in document.origins), 0][0]


def _estimates(document: Document) -> Iterator[str]:
    for tier in document.tiers:
        divided = {each.parent for each in tier.annotations if each.previous}
        if count := sum(
            None in map(document.slots.get, each.slots) if each.slots else each.parent in divided
            for each in tier.annotations
        ):
            yield f"{counted(count, 'annotation')} in {quoted(tier.name)}"


def _spans(source: Source, document: Document) -> dict[str, _Span]:
    times = {slot: time for slot, time in document.slots.items() if time is not None}
    by_order = _times_by_order(document.slots)
    spans: dict[str, _Span] = {}
    for tier in _parents_first(source, document.tiers):
        _align_chains(tier, times, by_order)
        families: dict[str, list[Annotation]] = defaultdict(list)
        for each in tier.annotations:
            if not each.slots:
                families[each.parent].append(each)
            elif all(slot in document.slots for slot in each.slots):
                start, end = (times.get(slot, by_order.get(slot, 0)) for slot in each.slots)
                spans[each.id] = start, end
            else:
                raise source.fault(each.line, f"This annotation's time slot is missing. {REMEDY}")
        for parent, children in families.items():
            if parent not in spans:
                raise source.fault(
                    children[0].line, f"This annotation's parent is missing. {REMEDY}"
                )
            shares = pairwise(_divided(*spans[parent], len(children)))
            spans.update(zip((each.id for each in _in_sequence(children)), shares, strict=True))
    return spans


def _parents_first(source: Source, tiers: list[DocumentTier]) -> list[DocumentTier]:
    places = {tier.name: place for place, tier in enumerate(tiers)}
    parents = {
        place: [places[tier.parent]] if tier.parent in places else []
        for place, tier in enumerate(tiers)
    }
    try:
        return [tiers[place] for place in TopologicalSorter(parents).static_order()]
    except CycleError as error:
        line = tiers[error.args[1][0]].line
        raise source.fault(line, f"This tier depends on itself. {REMEDY}") from error


def _align_chains(tier: DocumentTier, times: dict[str, int], by_order: dict[str, int]) -> None:
    """Space out the unaligned slots of annotations that follow on from one another."""
    links = [each.slots for each in tier.annotations if each.slots]
    onward = {start: end for start, end in links if start not in times}
    for start, slot in links:
        if start not in times or slot in times:
            continue
        chain = []
        while slot in onward and slot not in times:
            chain.append(slot)
            slot = onward.pop(slot)
        if (end := times.get(slot, by_order.get(slot))) is not None:
            inner = _divided(times[start], end, len(chain) + 1)[1:-1]
            times.update(zip(chain, inner, strict=True))


def _times_by_order(slots: dict[str, int | None]) -> dict[str, int]:
    """For unaligned slots outside any chain: evenly between their neighbours in the list."""
    names, values = list(slots), list(slots.values())
    times: dict[str, int] = {}
    for unaligned, run in groupby(range(len(names)), lambda place: values[place] is None):
        if unaligned:
            places = list(run)
            before = (values[places[0] - 1] or 0) if places[0] else 0
            after = (values[places[-1] + 1] or 0) if places[-1] + 1 < len(names) else before
            inner = _divided(before, max(before, after), len(places) + 1)[1:-1]
            times.update(zip((names[place] for place in places), inner, strict=True))
    return times


def _divided(start: int, end: int, parts: int) -> list[int]:
    return [start + (end - start) * part // parts for part in range(parts + 1)]


def _in_sequence(siblings: list[Annotation]) -> list[Annotation]:
    """Each names the one before it. Where those links are broken, the file's order stands."""
    following = {each.previous: each for each in siblings}
    ordered: list[Annotation] = []
    while each := following.pop(ordered[-1].id if ordered else "", None):
        ordered.append(each)
    return ordered if len(ordered) == len(siblings) else siblings
