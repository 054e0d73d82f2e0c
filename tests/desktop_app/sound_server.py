"""A private PulseAudio server whose loudspeaker is wired to its microphone."""

import os
import signal
import subprocess
import time

RATE = 44_100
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

    def plug_in(self, rate=RATE, channels=1):
        (self._folder / "socket").unlink(missing_ok=True)
        script = self._folder / "server.pa"
        script.write_text(
            f"load-module module-null-sink sink_name=room rate={rate} channels={channels} "
            "norewinds=1\n"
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

    def add_microphone(self, name):
        """Plug in another, which hears the same room. Return what unplugs it."""
        module = self._control(
            "load-module",
            "module-remap-source",
            "master=room.monitor",
            f"source_name={name}",
            f"source_properties=device.description={name}",
        )
        return lambda: self._control("unload-module", module)

    def lose_samples(self, seconds):
        """Stop the device's clock for at least so long, which raises no overflow flag."""
        self._control("suspend-sink", "room", "1")
        time.sleep(seconds)
        self._control("suspend-sink", "room", "0")

    def play(self, path, buffer_ms=300):
        """Start speaking a file into the microphone, and return the process that does."""
        self._players.append(
            subprocess.Popen(["paplay", f"--latency-msec={buffer_ms}", path], env=self._client)
        )
        return self._players[-1]

    def freeze(self):
        self._process.send_signal(signal.SIGSTOP)

    def thaw(self):
        self._process.send_signal(signal.SIGCONT)

    def unplug(self):
        for process in (*self._players, self._process):
            process.kill()
            process.wait()

    def _control(self, *words):
        return subprocess.check_output(["pactl", *words], env=self._client, text=True).strip()

    @property
    def _client(self):
        return {**os.environ, **self.environment}
