"""From the inputs that PortAudio lists to the microphones that a person would recognise."""

from dataclasses import dataclass, replace

from desktop_app.devices import sound_server

WASAPI = "Windows WASAPI"


@dataclass(frozen=True)
class InputDevice:
    index: int
    name: str
    rate: int
    channels: int = 1
    host: str = ""
    source: str = ""
    """The sound server's name for it, where it is one of the server's microphones."""

    @property
    def served(self) -> bool:
        return bool(self.source) or self.name in sound_server.DOORS


def worth_offering(devices: list[InputDevice], defaults: dict[str, int]) -> list[InputDevice]:
    """`defaults` has the index of each host API's default input."""
    return _named_apart(_with_served(_of_one_host(devices, defaults)))


def _of_one_host(devices: list[InputDevice], defaults: dict[str, int]) -> list[InputDevice]:
    """Windows lists each device once for every host API, and PortAudio lists its favourite first.

    That is MME, which cuts names at 31 characters, calls every rate 44.1 kHz, gives 16 bits, and
    offers a "Sound Mapper" that stands for whichever microphone is the default.
    """
    host = WASAPI if any(each.host == WASAPI for each in devices) else devices[0].host
    own = [device for device in devices if device.host == host]
    return sorted(own, key=lambda device: device.index != defaults[host])


def _named_apart(devices: list[InputDevice]) -> list[InputDevice]:
    """A choice is remembered by name, and two microphones of one make can share theirs."""
    named: dict[str, InputDevice] = {}
    for place, device in enumerate(devices, start=1):
        name = f"{device.name} ({device.source or place})" if device.name in named else device.name
        named[name] = replace(device, name=name)
    return list(named.values())


def _with_served(devices: list[InputDevice]) -> list[InputDevice]:
    """Add a sound server's microphones, and give its doors the form of its default one."""
    doors = [device for name in sound_server.DOORS for device in devices if device.name == name]
    sources = sound_server.sources() if doors else []
    if not sources:
        return devices

    def like(source: sound_server.ServerSource, door: InputDevice) -> InputDevice:
        return replace(door, rate=source.rate, channels=min(source.channels, door.channels))

    usual = sound_server.default_source()
    for source in sources:
        if source.name == usual:
            devices = [like(source, device) if device.served else device for device in devices]
    served = [
        replace(like(source, doors[0]), name=source.description, source=source.name)
        for source in sources
        if not source.is_loudspeaker
    ]
    return [devices[0], *served, *devices[1:]]
