"""From the end of a window of speech to its point painted on screen.

xvfb-run -a -s "-screen 0 1366x768x24" python -m benchmarks.live_latency DATA [--minutes 5]
"""

from pathlib import Path

import typer

from benchmarks.live_bench import Stopwatch, live_window, run_until, write_speech


def main(data: Path, minutes: float = 5) -> None:
    seconds = 60 * minutes
    with live_window() as (_, page, server, folder):
        write_speech(data / "crema-d", folder / "speech.wav", seconds)
        stopwatch = Stopwatch(page)
        page.readout.begin.click()
        player = server.play(folder / "speech.wav", buffer_ms=2000)
        run_until(lambda: player.poll() is not None or not page.recording, seconds + 120)
        if not page.recording:
            raise SystemExit(page.banner.message)
        print(f"End of window to painted point: {stopwatch.summary()}")
        print(f"Windows read: {stopwatch.readings} of {int(2 * page.session.take.seconds)}")


if __name__ == "__main__":
    typer.run(main)
