"""How a model's recipe did on speakers that it had not heard, as its card keeps it."""

from pydantic import Field

from engine.classifiers.protocol import Settings

Figures = dict[str, tuple[float, float | None, float | None]]
"""Each metric's value and 95% interval, by its name in `results.json`."""


class Trial(Settings):
    """It names no participant, since the card travels with the model."""

    method: str
    """The split, in words."""
    speakers: int
    figures: Figures
    verdict: str = ""
    cautions: tuple[str, ...] = ()
    tasks: dict[str, Figures] = Field(default_factory=dict)
    """The figures within each task of a protocol."""
    data_sha256: str = ""
    """Of all the tested audio and labels together. Two trials that share it can be compared."""
