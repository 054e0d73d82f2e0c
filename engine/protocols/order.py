"""The running orders of a protocol, which between them keep a label from being the time."""

from collections import Counter
from collections.abc import Iterable
from itertools import groupby

from engine.protocols.protocol import Protocol
from engine.protocols.step import Condition, Step


def running_orders(protocol: Protocol) -> list[tuple[Step, ...]]:
    """One full round. The first is the file's own order, and each pair has every twin both ways."""
    moving = [task for task in protocol.tasks if task in protocol.counterbalance.tasks]
    swaps = [False, True] if protocol.counterbalance.twins and protocol.tasks else [False]
    return [
        _arranged(protocol, {place: moving[i] for place, i in zip(moving, row, strict=True)}, swap)
        for row in _williams_square(len(moving))
        for swap in swaps
    ]


def next_order(protocol: Protocol, earlier: Iterable[tuple[str, ...]]) -> tuple[Step, ...]:
    """The order that `earlier` visits have had least, so that one who withdrew is made up for."""
    used = Counter(earlier)
    return min(running_orders(protocol), key=lambda steps: used[tuple(s.name for s in steps)])


def _arranged(protocol: Protocol, task_at: dict[str, str], swap: bool) -> tuple[Step, ...]:
    steps: list[Step] = []
    for place, own in groupby(protocol.steps, lambda step: step.task):
        if not place:
            steps += own
            continue
        task = task_at.get(place, place)
        twins = [protocol.twin(task, side) for side in (Condition.EASY, Condition.LOAD)]
        twins.sort(key=lambda twin: protocol.steps.index(twin[0]), reverse=swap)
        steps += twins[0] + twins[1]
    return tuple(steps)


def _williams_square(size: int) -> list[list[int]]:
    """Each item comes in each place, and straight after each other one, equally often."""
    if size < 2:
        return [list(range(size))]
    zigzag = [(i + 1) // 2 if i % 2 else -(i // 2) % size for i in range(size)]
    rows = [[zigzag.index((each + shift) % size) for each in zigzag] for shift in range(size)]
    return rows + [row[::-1] for row in rows] if size % 2 else rows
