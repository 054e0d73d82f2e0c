"""Noticing that the sound server has begun to feed a stream from another microphone."""

from desktop_app.devices import sound_server
from desktop_app.devices.portaudio import InputDevice


class RouteWatch:
    """Made just after the stream has started. It sees nothing where there is no sound server."""

    def __init__(self, device: InputDevice) -> None:
        routes = sound_server.routes() if device.served else {}
        self._stream = max(routes, default=-1)
        self._sources = {each.number: each for each in sound_server.sources()} if routes else {}
        self.source = self._sources.get(routes.get(self._stream, -1))

    def intruder(self) -> str:
        """What feeds the stream now, if that is no longer `source`."""
        if self.source is None:
            return ""
        number = sound_server.routes().get(self._stream, self.source.number)
        if number == self.source.number:
            return ""
        other = self._sources.get(number)
        return f"“{other.description}”" if other else "another input"
