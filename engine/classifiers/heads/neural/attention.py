"""A small Transformer with no positions, pooled by attention."""

import torch
from torch import Tensor, nn


class FrameTransformer(nn.Module):
    def __init__(self, width: int, units: int, layers: int, dropout: float, outputs: int) -> None:
        super().__init__()
        self.projection = nn.Linear(width, units)
        self.layers = nn.ModuleList(
            nn.TransformerEncoderLayer(units, 1, units, dropout, batch_first=True)
            for _ in range(layers)
        )
        self.norm = nn.LayerNorm(units)
        self.attention = nn.Linear(units, 1)
        self.output = nn.Linear(units, outputs)

    def forward(self, frames: Tensor, padding: Tensor) -> Tensor:
        states = torch.relu(self.projection(frames))
        for layer in self.layers:
            states = layer(states, src_key_padding_mask=padding)
        states = self.norm(states)
        shares = self.attention(states).masked_fill(padding.unsqueeze(2), -torch.inf).softmax(dim=1)
        return self.output((shares * states).sum(dim=1))
