"""Which layers of a network an encoder takes, and how it pools them: the part after the @."""

import re
from dataclasses import dataclass
from itertools import groupby

from engine.errors import VoxlensError

_RANGE = r"[0-9]{1,3}(-[0-9]{1,3})?"
_GRAMMAR = re.compile(rf"(?P<layers>all|last|{_RANGE}(,{_RANGE})*)(?P<mean>:mean)?")


@dataclass(frozen=True)
class Layers:
    """Numbered as transformers' hidden states are: 0 enters the first block, and 1 leaves it."""

    text: str = ""
    """Nothing for the first half of the blocks, which carry the voice more than the words."""
    plain_mean: bool = False
    """The mean of every frame, as papers pool, not the mean and deviation of the speech."""

    def __str__(self) -> str:
        return self.text + (":mean" if self.plain_mean else "")

    def among(self, blocks: int, name: str) -> tuple[int, ...]:
        words = {"": f"1-{max(1, blocks // 2)}", "all": f"1-{blocks}", "last": str(blocks)}
        numbers = _numbers(words.get(self.text, self.text))
        if numbers[-1] > blocks:
            raise VoxlensError(f"{name} has no layer {numbers[-1]}. Choose from 0 to {blocks}.")
        return numbers


def parse_layers(text: str) -> Layers | None:
    """None if this is no choice of layers."""
    match = _GRAMMAR.fullmatch(text.replace(" ", "").lower())
    if not match:
        return None
    layers = match["layers"]
    return Layers(layers if layers.isalpha() else as_ranges(_numbers(layers)), bool(match["mean"]))


def as_ranges(numbers: tuple[int, ...]) -> str:
    """Such as 1-3,6."""
    runs = groupby(enumerate(numbers), lambda pair: pair[1] - pair[0])
    ends = [[number for _, number in run] for _, run in runs]
    return ",".join(f"{run[0]}-{run[-1]}" if len(run) > 1 else str(run[0]) for run in ends)


def _numbers(ranges: str) -> tuple[int, ...]:
    ends = [sorted(map(int, part.split("-"))) for part in ranges.split(",")]
    return tuple(sorted({number for part in ends for number in range(part[0], part[-1] + 1)}))
