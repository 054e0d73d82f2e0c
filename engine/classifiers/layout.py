"""Which columns of the features came from which encoder."""

from dataclasses import dataclass
from itertools import accumulate


@dataclass(frozen=True)
class Layout:
    widths: tuple[int, ...]
    """Each encoder's columns, in the recipe's order."""
    frames: bool = False
    """Whether the features are `Frames`. The widths are then those of a frame."""

    @property
    def width(self) -> int:
        return sum(self.widths)

    @property
    def columns(self) -> list[slice]:
        ends = accumulate(self.widths)
        return [slice(end - width, end) for end, width in zip(ends, self.widths, strict=True)]
