"""Sound systems that the tests' own server cannot play, by what they report."""

import os
import sys
from unittest.mock import MagicMock

import pytest

from desktop_app.devices import sound_server
from desktop_app.devices.inputs import InputDevice
from desktop_app.devices.portaudio import find_microphones, recording_stream
from desktop_app.devices.route_watch import RouteWatch

ARRAY, HEADSET = "Microphone Array (Realtek(R) Audio)", "Headset (USB Audio)"


@pytest.fixture
def reporting(monkeypatch):
    def report(defaults, *devices):
        library = MagicMock(PortAudioError=LookupError, _libname="no such library")
        library.query_hostapis.return_value = [
            {"name": name, "default_input_device": index} for name, index in defaults.items()
        ]
        keys = ("index", "hostapi", "name", "default_samplerate", "max_input_channels")
        library.query_devices.return_value = [
            dict(zip(keys, (index, *device), strict=True)) for index, device in enumerate(devices)
        ]
        monkeypatch.setitem(sys.modules, "sounddevice", library)
        return library

    return report


def test_windows_records_through_wasapi_with_whole_names_and_true_rates(reporting):
    library = reporting(
        {"MME": 1, "Windows WASAPI": 5},
        (0, "Microsoft Sound Mapper - Input", 44_100.0, 2),
        (0, ARRAY[:31], 44_100.0, 4),
        (0, HEADSET, 44_100.0, 1),
        (1, "Speakers", 48_000.0, 0),
        (1, HEADSET, 16_000.0, 1),
        (1, ARRAY, 48_000.0, 4),
    )
    found = find_microphones()
    assert found == [
        InputDevice(5, ARRAY, 48_000, 2, "Windows WASAPI"),
        InputDevice(4, HEADSET, 16_000, 1, "Windows WASAPI"),
    ]
    with recording_stream(found[0], print, print):
        library.WasapiSettings.assert_called_once_with(auto_convert=True)
        assert library.InputStream.call_args.kwargs["extra_settings"] is library.WasapiSettings()


def test_two_microphones_of_one_make_have_two_names(reporting):
    reporting({"Core Audio": 0}, (0, "USB", 48_000.0, 1), (0, "USB", 48_000.0, 1))
    assert [(each.index, each.name) for each in find_microphones()] == [(0, "USB"), (1, "USB (2)")]


def test_pipewire_names_the_process_only_on_the_client_and_links_the_stream_late(monkeypatch):
    feeds = iter([2**32 - 1, 2**32 - 1, 46, 46, 46, 41])

    def pactl(_, kind):
        if kind == "clients":
            return f'Client #74\n\t\tapplication.process.id = "{os.getpid()}"\nClient #81\n'
        if kind == "source-outputs":
            others = "Source Output #90\n\tClient: 81\n\tSource: 41\n"
            return f"Source Output #75\n\tClient: 74\n\tSource: {next(feeds)}\n{others}"
        return "".join(
            f"Source #{number}\n\tName: {name}\n\tSample Specification: float32le 1ch 48000Hz\n"
            for number, name in ((41, "desk"), (46, "headset"))
        )

    monkeypatch.setattr(sound_server, "_ask", pactl)
    route = RouteWatch(InputDevice(0, "headset", 48_000, source="headset"))
    assert route.source.name == "headset"
    assert [route.intruder(), route.intruder()] == ["", "“desk”"]
