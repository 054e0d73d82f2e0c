"""ECAPA and x-vector from SpeechBrain's modules. Its loader would run Python named in YAML."""

import sys
from pathlib import Path

import torch
from speechbrain.lobes.features import Fbank
from speechbrain.lobes.models.ECAPA_TDNN import ECAPA_TDNN
from speechbrain.lobes.models.Xvector import Xvector
from speechbrain.utils.importutils import LazyModule

# SpeechBrain leaves stand-ins for its old module names, which raise at any attribute. They would
# break every library that looks through the loaded modules, as pickle does.
for _name in [name for name, module in sys.modules.items() if issubclass(type(module), LazyModule)]:
    del sys.modules[_name]


class SpeakerNetwork(torch.nn.Module):
    def __init__(self, mels: int, tdnn: torch.nn.Module, checkpoint: Path) -> None:
        super().__init__()
        self.log_mel = Fbank(n_mels=mels)
        self.tdnn = tdnn
        state = torch.load(checkpoint, map_location="cpu", weights_only=True)
        self.tdnn.load_state_dict(state, strict=True)
        self.eval()

    def forward(self, samples: torch.Tensor) -> torch.Tensor:
        log_mel = self.log_mel(samples)
        return self.tdnn(log_mel - log_mel.mean(dim=1, keepdim=True)).squeeze(1)


class SteadyPooling(torch.nn.Module):
    """SpeechBrain's adds noise of 1e-5 to 9e-5 to each mean, always. This adds their middle."""

    def forward(self, states: torch.Tensor, lengths: None = None) -> torch.Tensor:
        return torch.cat([states.mean(dim=1) + 5e-5, states.std(dim=1) + 1e-5], dim=1).unsqueeze(1)


def ecapa(checkpoint: Path) -> SpeakerNetwork:
    tdnn = ECAPA_TDNN(
        80,
        channels=[1024, 1024, 1024, 1024, 3072],
        kernel_sizes=[5, 3, 3, 3, 1],
        dilations=[1, 2, 3, 4, 1],
        attention_channels=128,
        lin_neurons=192,
    )
    return SpeakerNetwork(80, tdnn, checkpoint)


def xvector(checkpoint: Path) -> SpeakerNetwork:
    tdnn = Xvector(
        in_channels=24,
        activation=torch.nn.LeakyReLU,
        tdnn_channels=[512, 512, 512, 512, 1500],
        tdnn_kernel_sizes=[5, 3, 3, 1, 1],
        tdnn_dilations=[1, 2, 3, 1, 1],
        lin_neurons=512,
    )
    tdnn.blocks[-2] = SteadyPooling()
    return SpeakerNetwork(24, tdnn, checkpoint)
