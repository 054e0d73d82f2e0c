"""The colours of each appearance. Data colours are Okabe and Ito's colour-blind-safe set."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Colours:
    window: str
    sidebar: str
    card: str
    field: str
    hover: str
    border: str
    text: str
    muted: str
    disabled: str
    accent: str
    on_accent: str
    danger: str
    info_fill: str
    good_fill: str
    warning_fill: str
    error_fill: str
    blue: str
    orange: str
    green: str
    pink: str
    gold: str
    waveform: str
    speech_fill: str
    baseline_fill: str


LIGHT = Colours(
    window="#f5f6f8",
    sidebar="#eaedf1",
    card="#ffffff",
    field="#ffffff",
    hover="#e0e5ec",
    border="#d5dae2",
    text="#1b2230",
    muted="#596375",
    disabled="#9aa3b2",
    accent="#0b66b2",
    on_accent="#ffffff",
    danger="#bf3a24",
    info_fill="#dfecf9",
    good_fill="#dff3ea",
    warning_fill="#fcf1d6",
    error_fill="#fbe4df",
    blue="#0072b2",
    orange="#d55e00",
    green="#009e73",
    pink="#cc79a7",
    gold="#e69f00",
    waveform="#44546b",
    speech_fill="#cfe3f3",
    baseline_fill="#c6e9dc",
)

DARK = Colours(
    window="#16191f",
    sidebar="#101217",
    card="#1e222a",
    field="#272c36",
    hover="#313845",
    border="#343b48",
    text="#e7eaf0",
    muted="#9ea8b8",
    disabled="#606a7a",
    accent="#62b3f0",
    on_accent="#0b1520",
    danger="#f58a74",
    info_fill="#1b3148",
    good_fill="#16362d",
    warning_fill="#3a3019",
    error_fill="#43231f",
    blue="#56b4e9",
    orange="#e69f00",
    green="#1fbd90",
    pink="#e08fbc",
    gold="#f0e442",
    waveform="#b3c0d4",
    speech_fill="#294159",
    baseline_fill="#1f4a41",
)
