"""The functions of tdnn.py as torch modules, whose weights can move to a GPU."""

import torch

from engine.encoders.networks import tdnn


class SpeakerNetwork(torch.nn.Module):
    def __init__(self, network: tdnn.Tdnn, weights: tdnn.Weights) -> None:
        super().__init__()
        self.log_mel = _Bound(tdnn.log_mel, {name: weights[name] for name in ("window", "filters")})
        self.network = _Bound(network, weights)

    def forward(self, samples: torch.Tensor) -> torch.Tensor:
        return self.network(self.log_mel(samples))


class _Bound(torch.nn.Module):
    def __init__(self, function: tdnn.Tdnn, weights: tdnn.Weights) -> None:
        super().__init__()
        self._function = function
        for name, values in weights.items():
            self.register_buffer(name, torch.tensor(values))

    def forward(self, states: torch.Tensor) -> torch.Tensor:
        return self._function(dict(self.named_buffers()), states)
