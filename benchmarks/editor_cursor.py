"""How far the cursor is from what the loudspeaker plays, through PortAudio and PulseAudio.

python -m benchmarks.editor_cursor
"""

import subprocess
import tempfile
from pathlib import Path

import numpy as np
import soundfile
from PySide6.QtCore import QCoreApplication

from benchmarks.shown_window import virtual_sound
from desktop_app.devices.player import Player
from engine.audio.ranges import AudioRanges
from tests.desktop_app.sound_server import RATE

FORMATS = {"wav": {}, "mp3": {}, "ogg": {}, "opus": {"format": "OGG", "subtype": "OPUS"}}
LOWEST_HZ, HZ_A_SECOND = 300, 100
START_S, END_S = 21, 23
WINDOW = 1024


def write_sweep(path: Path) -> None:
    """Its pitch tells the time."""
    times = np.arange(40 * 48_000).reshape(40, -1) / 48_000
    with soundfile.SoundFile(path, "w", 48_000, 1, **FORMATS[path.suffix[1:]]) as file:
        for second in 0.3 * np.sin(2 * np.pi * (LOWEST_HZ + HZ_A_SECOND * times / 2) * times):
            file.write(second)


def cursor_errors(application: QCoreApplication, path: Path, speed: float) -> np.ndarray:
    """Seconds by which the cursor is ahead, each time that it moves."""
    room, marks = path.with_suffix(".raw"), []
    options = f"--format=float32le --rate={RATE} --channels=1 --latency-msec=5"
    audio, player = AudioRanges(path), Player(application)
    player.moved.connect(lambda place: marks.append((place, room.stat().st_size // 4)))
    player.job.running_changed.connect(lambda running: running or application.quit())
    with room.open("wb") as file, subprocess.Popen(["parec", *options.split()], stdout=file) as ear:
        player.play(audio, audio.rate, START_S, END_S, speed)
        application.exec()
        ear.kill()
    sound, errors = np.fromfile(room, dtype=np.float32), []
    for place, played in marks:
        frame = sound[played - WINDOW // 2 : played + WINDOW // 2]
        if START_S + 0.2 < place < END_S - 0.2 and len(frame) == WINDOW and frame.std() > 0.2:
            hertz = np.abs(np.fft.rfft(frame * np.hanning(WINDOW), 8 * RATE)).argmax() / 8
            errors.append(place - (hertz - LOWEST_HZ) / HZ_A_SECOND)
    return np.array(errors)


def main() -> None:
    application = QCoreApplication([])
    with tempfile.TemporaryDirectory() as name, virtual_sound(Path(name)):
        for suffix, speed in (*((suffix, 1) for suffix in FORMATS), ("wav", 0.5)):
            write_sweep(path := Path(name) / f"sweep.{suffix}")
            errors = 1000 * cursor_errors(application, path, speed)
            print(
                f"{suffix} at {speed}×: ahead by a median {np.median(errors):.0f} ms; "
                f"95% within {np.percentile(np.abs(errors), 95):.0f} ms"
            )


if __name__ == "__main__":
    main()
