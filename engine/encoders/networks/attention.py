"""Self-attention, under the names that transformers gives its weights."""

from torch import Tensor, nn


class Attention(nn.Module):
    def __init__(self, width: int, heads: int, key_bias: bool = True) -> None:
        super().__init__()
        if width % heads:
            raise ValueError(f"{heads} heads cannot share a width of {width}")
        self.heads, self.head_width = heads, width // heads
        self.q_proj = nn.Linear(width, width)
        self.k_proj = nn.Linear(width, width, bias=key_bias)
        self.v_proj = nn.Linear(width, width)
        self.out_proj = nn.Linear(width, width)

    def by_head(self, states: Tensor) -> Tensor:
        return states.unflatten(2, (self.heads, self.head_width)).transpose(1, 2)

    def forward(self, states: Tensor, bias: Tensor | None) -> Tensor:
        """`bias` is added to the scores, as (clips, heads, time, time) or what spreads to it."""
        query, key, value = (
            self.by_head(projection(states))
            for projection in (self.q_proj, self.k_proj, self.v_proj)
        )
        scores = query @ key.transpose(2, 3) * self.head_width**-0.5
        attention = (scores if bias is None else scores + bias).softmax(dim=-1)
        return self.out_proj((attention @ value).transpose(1, 2).flatten(2))
