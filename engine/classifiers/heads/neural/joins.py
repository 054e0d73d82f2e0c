"""A branch for each encoder, and the dense layers that join them."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn


class Branches(nn.Module):
    def __init__(self, widths: Sequence[int], branches: Sequence[nn.Module]) -> None:
        super().__init__()
        self.widths = list(widths)
        self.branches = nn.ModuleList(branches)

    def forward(self, features: Tensor) -> list[Tensor]:
        return _each(self.branches, features.split(self.widths, dim=1))


class Concatenation(nn.Module):
    def __init__(self, sizes: Sequence[int], units: int) -> None:
        super().__init__()
        self.dense = nn.Linear(sum(sizes), units)

    def forward(self, parts: list[Tensor]) -> Tensor:
        return self.dense(torch.cat(parts, dim=1))


class Average(nn.Module):
    def __init__(self, sizes: Sequence[int], projection: int, units: int) -> None:
        super().__init__()
        self.projections = nn.ModuleList(nn.Linear(size, projection) for size in sizes)
        self.dense = nn.Linear(projection, units)

    def forward(self, parts: list[Tensor]) -> Tensor:
        return self.dense(torch.stack(_each(self.projections, parts)).mean(dim=0))


class OuterProduct(nn.Module):
    """A dense layer on the outer product of the projections, which it never has to build.

    A unit's weights are a sum of `rank` outer products of a vector for each encoder, and so its
    output is a sum of products of dot products. The factors' biases amount to a 1 after each
    projection, which keeps each encoder's own terms and each pair's in the product.
    """

    def __init__(self, sizes: Sequence[int], projection: int, units: int, rank: int) -> None:
        super().__init__()
        self.projections = nn.ModuleList(nn.Linear(size, projection) for size in sizes)
        factors = [nn.Linear(projection, rank * units) for _ in sizes]
        # From factors near 1, training starts as a sum and learns interactions as they help.
        for factor in factors:
            nn.init.ones_(factor.bias)
        self.factors = nn.ModuleList(factors)
        self.bias = nn.Parameter(torch.full((units,), -1.0))

    def forward(self, parts: list[Tensor]) -> Tensor:
        product, *others = _each(self.factors, _each(self.projections, parts))
        for other in others:
            product = product * other
        return product.unflatten(1, (-1, len(self.bias))).mean(dim=1) + self.bias


def _each(modules: nn.ModuleList, parts: Sequence[Tensor]) -> list[Tensor]:
    return [module(part) for module, part in zip(modules, parts, strict=True)]
