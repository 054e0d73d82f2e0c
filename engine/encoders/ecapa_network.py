"""ECAPA-TDNN from SpeechBrain's modules. Its own loader would run Python named in a YAML file."""

import sys
from pathlib import Path

import torch
from speechbrain.lobes.features import Fbank
from speechbrain.lobes.models.ECAPA_TDNN import ECAPA_TDNN
from speechbrain.utils.importutils import LazyModule

_MELS = 80

# SpeechBrain leaves stand-ins for its old module names, which raise at any attribute. They would
# break every library that looks through the loaded modules, as pickle does.
for _name in [name for name, module in sys.modules.items() if issubclass(type(module), LazyModule)]:
    del sys.modules[_name]


class EcapaNetwork(torch.nn.Module):
    def __init__(self, checkpoint: Path) -> None:
        super().__init__()
        self.log_mel = Fbank(n_mels=_MELS)
        self.tdnn = ECAPA_TDNN(
            _MELS,
            channels=[1024, 1024, 1024, 1024, 3072],
            kernel_sizes=[5, 3, 3, 3, 1],
            dilations=[1, 2, 3, 4, 1],
            attention_channels=128,
            lin_neurons=192,
        )
        state = torch.load(checkpoint, map_location="cpu", weights_only=True)
        self.tdnn.load_state_dict(state, strict=True)
        self.eval()

    def forward(self, samples: torch.Tensor) -> torch.Tensor:
        log_mel = self.log_mel(samples)
        embeddings = self.tdnn(log_mel - log_mel.mean(dim=1, keepdim=True))
        return torch.nn.functional.normalize(embeddings.squeeze(1))
