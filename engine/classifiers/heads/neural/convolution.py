"""Convolution along an embedding's columns, max pooling and ReLU."""

import torch
from torch import Tensor, nn

_ROWS_IN_CACHE = 8


class ConvolutionBlock(nn.Module):
    """Finds each pool's peak first, so that gradients are worked out for the peaks alone."""

    def __init__(self, filters: int, size: int, pools: int) -> None:
        super().__init__()
        self.filters = nn.Linear(size, filters)
        self.usual = nn.Buffer(torch.zeros(filters))
        self.pools = pools

    def forward(self, features: Tensor) -> Tensor:
        with torch.no_grad():
            parts = [features] if features.is_cuda else features.split(_ROWS_IN_CACHE)
            peaks = torch.cat([self._peaks(part) for part in parts])
        responses: Tensor = self.filters.bias
        for offset, tap in enumerate(self.filters.weight.T.contiguous()):
            under = features[:, offset:].gather(1, peaks.flatten(1)).view(peaks.shape)
            responses = torch.addcmul(responses, under, tap)
        responses = responses.relu()
        # On thousands of inputs that are all positive, Adam's first steps silence most dense units
        # for good. Taking off a constant prevents that, and only moves the next layer's bias.
        if self.training:
            self.usual.copy_(responses.detach().mean(dim=(0, 1)))
        return (responses - self.usual).flatten(1)

    def _peaks(self, features: Tensor) -> Tensor:
        """By row, pool and filter, the column at which the greatest response starts."""
        patches = features.unfold(1, self.filters.in_features, 1).contiguous()
        # With the filters last in memory, torch pools many of them in one instruction.
        image = (patches @ self.filters.weight.T).unsqueeze(1).permute(0, 3, 1, 2)
        _, peaks = nn.functional.adaptive_max_pool2d(image, (1, self.pools), return_indices=True)
        return peaks.squeeze(2).transpose(1, 2).contiguous()
