"""Convolution along an embedding's columns, max pooling and ReLU."""

import torch
from torch import Tensor, nn


class ConvolutionBlock(nn.Module):
    def __init__(self, filters: int, size: int, pools: int) -> None:
        super().__init__()
        self.filters = nn.Linear(size, filters)
        self.pools = pools

    def forward(self, features: Tensor) -> Tensor:
        # With the filters last in memory, torch pools all of them in one instruction.
        responses = self.filters(features.unfold(1, self.filters.in_features, 1).contiguous())
        image = responses.unsqueeze(1).permute(0, 3, 1, 2)
        pooled = nn.functional.adaptive_max_pool2d(image, (1, self.pools))
        return torch.relu(pooled.permute(0, 2, 3, 1).flatten(1))
