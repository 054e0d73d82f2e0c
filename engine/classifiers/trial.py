"""How a model's recipe did on speakers that it had not heard, as its card keeps it."""

from engine.classifiers.protocol import Settings


class Trial(Settings):
    """It names no participant, since the card travels with the model."""

    method: str
    """The split, in words."""
    speakers: int
    figures: dict[str, tuple[float, float | None, float | None]]
    """Each metric's value and 95% interval, by its name in `results.json`."""
    verdict: str = ""
    cautions: tuple[str, ...] = ()
