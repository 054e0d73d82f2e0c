"""Whether a label that comes from a protocol's steps is also the time."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from itertools import combinations

from engine.findings import Finding
from engine.phrases import counted, listed
from engine.protocols.step import Condition
from engine.study.store.attempts import Attempt
from engine.study.store.protocol_tiers import CONDITION, STEP, TASK
from engine.text import column_key

NEARLY_ALWAYS = 0.8


def order_findings(attempts: Iterable[Attempt], target: str) -> tuple[Finding, ...]:
    """By when the takes were made, since retakes and skipped steps can undo a balanced plan."""
    before = _times_before(attempts, column_key(target))
    fixed = [
        f"{first} came before {second}{f' in {task}' * bool(task)} in {count:,} of "
        f"{counted(visits, 'visit')}"
        for (task, first, second), count in sorted(before.items())
        if count >= NEARLY_ALWAYS * (visits := count + before[task, second, first])
    ]
    if not fixed:
        return ()
    message = (
        f"The order was not counterbalanced: {listed(fixed, 3, '; ')}. So the label is also the "
        "time, and a model may hear warming up, tiredness or drift in place of the task. Record "
        "further participants in the opposite order."
    )
    return (Finding("order_confounded", message),)


def _times_before(attempts: Iterable[Attempt], target: str) -> Counter[tuple[str, str, str]]:
    """By task, earlier label and later label. A condition is compared within its own task."""
    sequences = defaultdict(list)
    for attempt in sorted(attempts, key=lambda each: each.facts.started):
        facts = attempt.facts
        label = {CONDITION: facts.condition, STEP: attempt.step, TASK: facts.task}.get(target)
        heard = attempt.recording and attempt.counts and attempt.usable
        if label and heard and facts.condition != Condition.BASELINE:
            sequences[attempt.run, facts.task if target == CONDITION else ""].append(label)
    return Counter(
        (task, *pair)
        for (_, task), labels in sequences.items()
        for pair in combinations(dict.fromkeys(labels), 2)
    )
