"""How far an encoder's frames, on its real weights, are from transformers' hidden states.

python -m benchmarks.encoder_parity RECORDING ENCODER...

For Whisper, wav2vec2, HuBERT and WavLM, by their names. Weights are downloaded where missing.
"""

from pathlib import Path

import numpy as np
import torch
import transformers
import typer

from engine.audio.decoding import read_audio
from engine.audio.samples import SPEECH_RATE, Samples
from engine.encoders.registry import find_encoder
from engine.progress import ignore_progress
from engine.segmentation.speech import Span
from engine.segmentation.windows import Window


@torch.inference_mode()
def hidden_states(repository: str, folder: Path, samples: Samples) -> list[torch.Tensor]:
    config = transformers.AutoConfig.from_pretrained(repository)
    model = transformers.AutoModel.from_pretrained(folder, config=config)
    extractor = transformers.AutoFeatureExtractor.from_pretrained(repository)
    inputs = extractor(samples, sampling_rate=SPEECH_RATE, return_tensors="pt")
    if config.model_type != "whisper":
        return model(inputs.input_values, output_hidden_states=True).hidden_states
    # The original insists on 30 s, so its table of positions is cut to the clip.
    encoder, frames = model.get_encoder(), len(samples) // 320
    config.max_source_positions = encoder.config.max_source_positions = frames
    encoder.embed_positions = torch.nn.Embedding.from_pretrained(
        encoder.embed_positions.weight[:frames]
    )
    return encoder(
        inputs.input_features[..., : 2 * frames], output_hidden_states=True
    ).hidden_states


def main(recording: Path, names: list[str]) -> None:
    samples = read_audio(recording, None, None, SPEECH_RATE).samples[: 5 * SPEECH_RATE]
    samples = samples[: len(samples) // 320 * 320]
    window = Window(Span(0, len(samples)), samples, np.ones(len(samples), dtype=bool), 0)
    for name in names:
        encoder = find_encoder(name)
        folder = encoder.weights.fetch(ignore_progress).parent
        states = hidden_states(encoder.weights.repository, folder, samples)
        theirs = np.hstack([states[layer][0] for layer in encoder.numbers])
        error = np.abs(encoder.frames([window])[0] - theirs).max()
        print(f"{name}: largest difference {error:.1e}, among values of {theirs.std():.2f}")


if __name__ == "__main__":
    typer.run(main)
