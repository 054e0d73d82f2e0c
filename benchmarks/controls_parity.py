"""Our speaker embeddings beside those of the Resemblyzer package, on the same audio.

python -m benchmarks.controls_parity DATA, in a spare environment that also has Resemblyzer 0.1.4.
"""

from pathlib import Path

import numpy as np
import typer
from resemblyzer import VoiceEncoder

from engine.audio.decoding import read_audio
from engine.encoders import voice

CLIPS = 50


def main(data: Path) -> None:
    pinned = data / "emodb" / "audio" / "03a01Nc.flac"
    files = [pinned, *sorted(data.glob("crema-d/*/*.opus"))[::100]][:CLIPS]
    partials = np.stack([voice.as_partial(read_audio(file).samples) for file in files])
    package = VoiceEncoder("cpu", verbose=False)
    theirs = np.stack([package.embed_utterance(partial) for partial in partials])
    print(f"Largest difference: {np.abs(voice.embed_partials(partials) - theirs).max():.1e}")
    print(f"The package's largest four values for {pinned.name}: {np.sort(theirs[0])[-4:]}")


if __name__ == "__main__":
    typer.run(main)
