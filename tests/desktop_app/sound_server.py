"""A private PulseAudio server whose loudspeaker is wired to its microphone."""

import os
import signal
import subprocess
import time

RATE = 44_100
"""What PortAudio takes to be any PulseAudio device's own rate, so nothing is resampled."""
STARTUP_S = 30


class SoundServer:
    """PortAudio reaches it through ALSA's default device, given `environment`."""

    def __init__(self, folder):
        self._folder = folder
        self._players = []
        self._process = None
        (folder / "client.conf").write_text("autospawn = no\nenable-shm = no\n")
        (folder / "alsa.conf").write_text(
            "pcm.!default { type pulse }\nctl.!default { type pulse }\n"
        )
        self.environment = {
            "PULSE_SERVER": f"unix:{folder / 'socket'}",
            "PULSE_CLIENTCONFIG": str(folder / "client.conf"),
            "PULSE_COOKIE": str(folder / "cookie"),
            "ALSA_CONFIG_PATH": str(folder / "alsa.conf"),
        }

    def plug_in(self):
        (self._folder / "socket").unlink(missing_ok=True)
        script = self._folder / "server.pa"
        script.write_text(
            f"load-module module-null-sink sink_name=room rate={RATE} channels=1 norewinds=1\n"
            f"load-module module-native-protocol-unix auth-anonymous=1 "
            f"socket={self._folder / 'socket'}\n"
        )
        options = "--exit-idle-time=-1 --use-pid-file=no --realtime=no --high-priority=no"
        homes = dict.fromkeys(("HOME", "XDG_CONFIG_HOME", "XDG_RUNTIME_DIR"), str(self._folder))
        self._process = subprocess.Popen(
            ["pulseaudio", "-n", f"--file={script}", "--disable-shm", *options.split()],
            env={**os.environ, **self.environment, **homes},
            stderr=subprocess.DEVNULL,
        )
        deadline = time.monotonic() + STARTUP_S
        while subprocess.run(["pactl", "info"], capture_output=True, env=self._client).returncode:
            assert time.monotonic() < deadline, "pulseaudio did not start"
            time.sleep(0.05)

    def play(self, path):
        """Start speaking a file into the microphone, and return the process that does."""
        self._players.append(
            subprocess.Popen(["paplay", "--latency-msec=300", path], env=self._client)
        )
        return self._players[-1]

    def freeze(self):
        self._process.send_signal(signal.SIGSTOP)

    def unplug(self):
        for process in (*self._players, self._process):
            process.kill()
            process.wait()

    @property
    def _client(self):
        return {**os.environ, **self.environment}
