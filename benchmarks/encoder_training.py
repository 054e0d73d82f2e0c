"""Shows that pre-training and fine-tuning learn, with small networks on EmoDB.

python -m benchmarks.encoder_training DATA [--features voice-measures]
"""

import os
import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd
import torch
import transformers
import typer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import balanced_accuracy_score
from sklearn.model_selection import LeaveOneGroupOut, cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from benchmarks.corpora import clips_of
from engine.encoders.networks.byols import CvT, load_network
from engine.encoders.networks.byols_shape import read_shape
from engine.progress import ignore_progress
from engine.study.recordings import Columns, gather_recordings
from engine.workflows.encoder_training.methods import finetune, pretrain
from engine.workflows.encoder_training.speech import find_clips


def small_hubert(folder: Path) -> str:
    """Seeded, since a published one takes hours on a CPU."""
    torch.manual_seed(0)
    config = transformers.HubertConfig(
        hidden_size=32,
        num_hidden_layers=2,
        num_attention_heads=2,
        intermediate_size=64,
        conv_dim=(32, 32, 32),
        conv_kernel=(160, 4, 2),
        conv_stride=(40, 4, 2),
        num_conv_pos_embeddings=8,
        num_conv_pos_embedding_groups=4,
    )
    transformers.HubertModel(config).save_pretrained(folder)
    return f"folder:{folder}"


def probe(network: torch.nn.Module, spectra: list, labels: np.ndarray, speakers: list) -> float:
    """A linear classifier's UAR, with one speaker left out at a time."""
    with torch.no_grad():
        frames = [network.eval()(torch.from_numpy(each)[None])[0] for each in spectra]
    features = np.array([(each.mean(0) + each.amax(0)).numpy() for each in frames])
    head = make_pipeline(StandardScaler(), LogisticRegression(C=0.1, class_weight="balanced"))
    guesses = cross_val_predict(head, features, labels, groups=speakers, cv=LeaveOneGroupOut())
    return balanced_accuracy_score(labels, guesses)


def show(title: str, history: tuple[dict[str, float], ...]) -> None:
    print(f"\n{title}\n{pd.DataFrame(history).round(3).to_string(index=False)}")


def main(data: Path, features: str = "compare") -> None:
    cohort = clips_of(data / "emodb")
    with tempfile.TemporaryDirectory() as name:
        room = Path(name)
        os.environ["VOXLENS_CACHE"] = str(room / "cache")
        cohort.to_csv(room / "all.csv", index=False)
        tuned = finetune(
            room / "all.csv",
            target="emotion",
            encoder=small_hubert(room / "base"),
            out=room / "tuned",
            epochs=8,
            learning_rate=3e-3,
            validation=0.3,
        )
        show("Fine-tuning (chance UAR is 0.143)", tuned.record.history)

        unheard = cohort["speaker"].isin(sorted(set(cohort["speaker"]))[::2])
        cohort[~unheard].to_csv(room / "heard.csv", index=False)
        cohort[unheard].to_csv(room / "unheard.csv", index=False)
        trained = pretrain(
            room / "heard.csv",
            out=room / "byols",
            alpha=2,
            features=features,
            small=True,
            epochs=16,
            batch_size=32,
            learning_rate=1e-3,
            validation=0.2,
        )
        show("Pre-training (chance loss is 2)", trained.record.history[::4])
        emotions = pd.factorize(cohort["emotion"][unheard])[0].tolist()
        recordings = gather_recordings(room / "unheard.csv", Columns())
        clips = find_clips(recordings, emotions, ignore_progress).clips
        shape = read_shape(trained.folder)
        spectra = [shape.spectrum(clip.read().samples) for clip in clips]
        labels, speakers = np.array([c.label for c in clips]), [c.speaker for c in clips]
        torch.manual_seed(0)
        networks = CvT(shape), load_network(trained.folder / "model.safetensors", shape)
        before, after = (probe(each, spectra, labels, speakers) for each in networks)
        print(f"Emotion UAR on five unheard speakers: {before:.3f} before, {after:.3f} after")
    print(f"{time.process_time():.0f} CPU-seconds")


if __name__ == "__main__":
    typer.run(main)
