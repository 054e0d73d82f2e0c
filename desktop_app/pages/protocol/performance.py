"""One go at a step, from its first moment to its last: recorded, or only timed."""

import time
from datetime import UTC, datetime

from desktop_app.capture.session import LiveSession


class Recorded:
    """Its time is the take's count of samples, so prompts and markers match the sound."""

    def __init__(self, session: LiveSession) -> None:
        self.session = session

    @property
    def seconds(self) -> float:
        return self.session.take.seconds

    @property
    def markers(self) -> list[tuple[float, str]]:
        take = self.session.take
        return [(marker.frame / take.rate, marker.text) for marker in take.log.markers]

    def mark(self, text: str) -> None:
        self.session.mark(text)


class Timed:
    def __init__(self, longest: float) -> None:
        self.started = datetime.now(UTC)
        self.markers: list[tuple[float, str]] = []
        self._longest, self._zero = longest, time.monotonic()

    @property
    def seconds(self) -> float:
        return min(time.monotonic() - self._zero, self._longest)

    def mark(self, text: str) -> None:
        self.markers.append((self.seconds, text))
