"""Self-attention, under the names that transformers gives its weights."""

import torch
from torch import Tensor, nn
from torch.nn import functional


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
        """`bias` is added to the scores, as (clips, heads, time, time). In torch it may spread."""
        parts = [projection(states) for projection in (self.q_proj, self.k_proj, self.v_proj)]
        if torch.compiler.is_exporting():
            # ONNX Runtime's own is quicker than the steps that the exporter would write.
            mixed = torch.onnx.ops.symbolic(
                "com.microsoft::MultiHeadAttention",
                parts if bias is None else [*parts, None, None, bias],
                {"num_heads": self.heads},
                dtype=states.dtype,
                shape=states.shape,
                version=1,
            )
            return self.out_proj(mixed)
        query, key, value = map(self.by_head, parts)
        mask = None if bias is None else bias.to(query.dtype)
        mixed = functional.scaled_dot_product_attention(query, key, value, mask)
        return self.out_proj(mixed.transpose(1, 2).flatten(2))
