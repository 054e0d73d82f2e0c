"""A little of a recording's kept or removed turns, joined for listening."""

from dataclasses import replace

import numpy as np

from engine.audio.decoding import read_audio
from engine.audio.samples import Audio
from engine.study.channel_column import channel_of
from engine.study.store.study import Study
from engine.study.voice_checks import sample, voices_in

_PAUSE_S = 0.3


def sample_of_turns(study: Study, number: int, kept: bool) -> Audio | None:
    recording = study.recordings.get(number)
    path, channel = study.recordings.path(recording), channel_of(recording)
    parts = [
        read_audio(path, start, end, channel=channel)
        for start, end in sample(voices_in(study, number), kept)
        if start < min(end, recording.duration)
    ]
    if not parts:
        return None
    pause = (0, round(_PAUSE_S * parts[0].rate))
    return replace(parts[0], samples=np.concatenate([np.pad(p.samples, pause) for p in parts]))
