"""The peers' side, run in their own environment. Each job imports only what it needs."""

import json
import sys
from collections.abc import Callable
from importlib import import_module, metadata
from pathlib import Path
from typing import Any

from benchmarks.peers.stopwatch import files_in, median_times, report

WHISPER = "openai/whisper-base"
RATE = 16_000
MELS = {"ecapa": 80, "xvector": 24}


def smile(source: str, cores: str, out: str) -> None:
    import opensmile

    features = opensmile.FeatureSet.eGeMAPSv02, opensmile.FeatureLevel.Functionals
    extractor = opensmile.Smile(*features, num_workers=int(cores))
    if source.endswith(".csv"):
        found = extractor.process_files(files_in(source))
    else:
        import audformat
        import audiofile

        # As segments, since a whole file would keep to one core.
        seconds = audiofile.duration(source)
        starts = range(0, int(seconds), 5)
        index = audformat.segmented_index(
            [source] * len(starts),
            [f"{start}s" for start in starts],
            [f"{min(start + 5, seconds)}s" for start in starts],
        )
        found = extractor.process_index(index)
    found.reset_index(drop=True).to_parquet(out)


def whisper(data: str, count: str) -> None:
    """On the speech of benchmarks/live_reading.py. transformers pads every window to 30 s."""
    import numpy as np
    import soundfile
    import torch
    from transformers import WhisperFeatureExtractor, WhisperModel

    encoder = WhisperModel.from_pretrained(WHISPER).get_encoder().eval()
    spectra = WhisperFeatureExtractor.from_pretrained(WHISPER)
    files = sorted(Path(data).glob("emodb/audio/03b*"))
    stream = np.concatenate([soundfile.read(file, dtype="float32")[0] / 2 for file in files])

    @torch.inference_mode()
    def embed(second: int) -> None:
        window = stream[second * RATE : (second + 3) * RATE]
        mels = spectra(window, sampling_rate=RATE, return_tensors="pt").input_features
        encoder(mels).last_hidden_state.mean(dim=1)

    embed(0)
    report(window=median_times(embed, range(int(count))))


def warm_nkululeko() -> None:
    """The download and the bytecode, which a timed run should not pay for."""
    from transformers import AutoFeatureExtractor, WhisperModel

    for module in ("nkululeko", "feat_extract.feats_whisper", "models.model_svm"):
        import_module(f"nkululeko.{module}")
    WhisperModel.from_pretrained(WHISPER), AutoFeatureExtractor.from_pretrained(WHISPER)


def speakers(name: str, table: str, checkpoint: str, out: str) -> None:
    import numpy as np
    import soundfile
    import torch

    embed_one = _resemblyzer() if name == "resemblyzer" else _speechbrain(name, checkpoint)
    files, vectors = files_in(table), []

    @torch.inference_mode()
    def embed(some: list[str]) -> None:
        vectors[:] = [embed_one(soundfile.read(file, dtype="float32")[0]) for file in some]

    embed(files[:2])
    report(corpus=median_times(embed, [files]))
    np.save(out, vectors)


def seed(name: str, checkpoint: str) -> None:
    import torch

    torch.manual_seed(0)
    network = _network(name)
    # Untrained norms would let the signal fade until every clip gave the same vector.
    with torch.no_grad():
        for module in network.modules():
            module.momentum = None
        network(10 * torch.randn(4, 50, MELS[name]))
    torch.save(network.state_dict(), checkpoint)


def versions(*names: str) -> None:
    print(json.dumps({name: metadata.version(name) for name in names}))


def _resemblyzer() -> Callable[[Any], Any]:
    from resemblyzer import VoiceEncoder, preprocess_wav

    encoder = VoiceEncoder("cpu", verbose=False)
    return lambda samples: encoder.embed_utterance(preprocess_wav(samples))


def _speechbrain(name: str, checkpoint: str) -> Callable[[Any], Any]:
    """The modules that the published hyperparams.yaml names."""
    import torch
    from speechbrain.inference.classifiers import EncoderClassifier
    from speechbrain.lobes.features import Fbank
    from speechbrain.processing.features import InputNormalization

    network = _network(name)
    network.load_state_dict(torch.load(checkpoint, map_location="cpu", weights_only=True))
    modules = {
        "compute_features": Fbank(n_mels=MELS[name]),
        "mean_var_norm": InputNormalization(norm_type="sentence", std_norm=False),
        "embedding_model": network,
        "classifier": torch.nn.Identity(),
    }
    encoder = EncoderClassifier(modules, {}, run_opts={"device": "cpu"})
    return lambda samples: encoder.encode_batch(torch.from_numpy(samples))[0, 0].numpy()


def _network(name: str) -> Any:
    from speechbrain.lobes.models.ECAPA_TDNN import ECAPA_TDNN
    from speechbrain.lobes.models.Xvector import Xvector

    if name == "ecapa":
        return ECAPA_TDNN(MELS[name], channels=[1024, 1024, 1024, 1024, 3072])
    return Xvector(in_channels=MELS[name])


if __name__ == "__main__":
    globals()[sys.argv[1].replace("-", "_")](*sys.argv[2:])
