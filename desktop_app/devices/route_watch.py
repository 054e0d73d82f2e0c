"""Noticing that the sound server has begun to feed a stream from another microphone."""

import time

from desktop_app.devices import sound_server
from desktop_app.devices.inputs import InputDevice

_LINKING_POLLS, _LINKING_POLL_S = 20, 0.05


class RouteWatch:
    """Made just after the stream has started. It sees nothing where there is no sound server."""

    def __init__(self, device: InputDevice) -> None:
        self._stream, number = _route(device) if device.served else (None, None)
        sources = sound_server.sources() if number is not None else []
        self._names = {each.number: each.description for each in sources}
        self.source = next((each for each in sources if each.number == number), None)

    def intruder(self) -> str:
        """What feeds the stream now, if that is no longer `source`."""
        if self._stream is None or self.source is None:
            return ""
        number = sound_server.source_of(self._stream)
        if number is None or number == self.source.number:
            return ""
        return f"“{self._names[number]}”" if number in self._names else "another input"


def _route(device: InputDevice) -> tuple[int | None, int | None]:
    """The newest stream and its source. PipeWire links the two only after the stream starts."""
    for _ in range(_LINKING_POLLS):
        stream = max(sound_server.our_streams(), default=None)
        if stream is None and not device.source:
            break
        if stream is not None and (source := sound_server.source_of(stream)) is not None:
            return stream, source
        time.sleep(_LINKING_POLL_S)
    return None, None
