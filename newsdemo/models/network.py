"""Our networks: XLM-R's body under an output layer that can copy, or under the judge's verdict.

Training uses these modules, bitsandbytes replaces their linear layers on a GPU, and the CPU
runtime is exported from them.
"""

import torch
from torch import Tensor, nn
from torch.nn import functional

from newsdemo.models.layout import HEADS, LAYERS, PAD, POSITIONS, UNKNOWN, VOCABULARY, WIDTH
from newsdemo.models.pair_layout import MARKS

POINTER_WIDTH = 128
BLOCKED = -1e4
MOST_GAIN = 60.0  # of a place over its token, in nats: far past any seen, and short of overflow


class Layer(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.qkv = nn.Linear(WIDTH, 3 * WIDTH)
        self.mix = nn.Linear(WIDTH, WIDTH)
        self.mix_norm = nn.LayerNorm(WIDTH)
        self.up = nn.Linear(WIDTH, 4 * WIDTH)
        self.down = nn.Linear(4 * WIDTH, WIDTH)
        self.down_norm = nn.LayerNorm(WIDTH)

    def forward(self, hidden: Tensor, bias: Tensor, past: list[Tensor]) -> tuple[Tensor, ...]:
        heads = self.qkv(hidden).unflatten(-1, (3 * HEADS, WIDTH // HEADS)).transpose(1, 2)
        query, key, value = heads.split(HEADS, dim=1)
        query = query * (WIDTH // HEADS) ** -0.5
        scores = query @ key.transpose(2, 3)
        if past:
            # The cache is read where it lies: joining it to the new keys would copy it each step.
            scores = torch.cat([query @ past[0].transpose(2, 3), scores], dim=-1)
            weights = (scores + bias).softmax(-1)
            cached = past[0].shape[2]
            read = weights[..., :cached] @ past[1] + weights[..., cached:] @ value
        else:
            # On a CPU this trains faster than torch's fused attention.
            read = (scores + bias).softmax(-1) @ value
        hidden = self.mix_norm(hidden + self.mix(read.transpose(1, 2).flatten(2)))
        hidden = self.down_norm(hidden + self.down(functional.gelu(self.up(hidden))))
        return hidden, key, value


class Body(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.tokens: nn.Module = nn.Embedding(VOCABULARY, WIDTH)
        self.positions = nn.Embedding(POSITIONS, WIDTH)
        self.norm = nn.LayerNorm(WIDTH)
        self.layers = nn.ModuleList(Layer() for _ in range(LAYERS))

    def forward(
        self, ids: Tensor, positions: Tensor, mask: Tensor, *past: Tensor
    ) -> tuple[Tensor, ...]:
        """The hidden states of `ids`, then each layer's keys and values for them.

        `past` is such keys and values from earlier calls; `mask` is [row, token, past + token].
        """
        return self.read(self.tokens(ids) + self.positions(positions), mask, *past)

    def read(self, vectors: Tensor, mask: Tensor, *past: Tensor) -> tuple[Tensor, ...]:
        hidden = self.norm(vectors)
        bias = torch.where(mask[:, None], 0.0, BLOCKED).to(hidden.dtype)
        present: list[Tensor] = []
        for index, layer in enumerate(self.layers):
            hidden, key, value = layer(hidden, bias, list(past[2 * index : 2 * index + 2]))
            present += [key, value]
        return hidden, *present


class Head(nn.Module):
    """One softmax over a shortlist of tokens and the places of the row's own context.

    A place starts from its token's logit, or from <unk>'s off the shortlist, so any token of
    the context can be copied. Its weight then counts towards that token's column.
    """

    def __init__(self, shortlist: int) -> None:
        super().__init__()
        self.dense = nn.Linear(WIDTH, WIDTH)
        self.norm = nn.LayerNorm(WIDTH)
        self.output = nn.Linear(WIDTH, shortlist)
        self.query = nn.Linear(WIDTH, POINTER_WIDTH + 2)
        self.key = nn.Linear(WIDTH, POINTER_WIDTH)

    def forward(
        self, hidden: Tensor, previous: Tensor, states: Tensor, context: Tensor, homes: Tensor
    ) -> tuple[Tensor, Tensor]:
        """For the masks' `hidden` states: weights [row, prediction, ...] of tokens and of places.

        Those of the tokens sum to 1. Callers divide by the whole sum, where they need to.
        """
        words = self.output(self.norm(functional.gelu(self.dense(hidden)))).float().softmax(-1)
        query, copy, carry_on = self.query(hidden).split([POINTER_WIDTH, 1, 1], dim=-1)
        attention = query @ self.key(states).transpose(1, 2) * POINTER_WIDTH**-0.5
        follows = previous[:, :, None] == torch.cat([context[:, :1], context[:, :-1]], 1)[:, None]
        homes = homes[:, None].expand(-1, hidden.shape[1], -1)
        starts = words.gather(-1, torch.where(homes < words.shape[-1], homes, UNKNOWN))
        gains = (attention + copy + carry_on * follows.to(copy.dtype)).float()
        gains = gains.clamp(max=MOST_GAIN).masked_fill(context[:, None] == PAD, BLOCKED)
        return words, starts * gains.exp()


class Network(nn.Module):
    def __init__(self, shortlist: int) -> None:
        super().__init__()
        self.body = Body()
        self.head = Head(shortlist)


class JudgeNetwork(nn.Module):
    """The log-odds that the two articles of a row (see `pair_layout.py`) report one event."""

    def __init__(self) -> None:
        super().__init__()
        self.body = Body()
        self.marks = nn.Embedding(MARKS, WIDTH)
        self.verdict = nn.Linear(WIDTH, 1)

    def forward(self, ids: Tensor, positions: Tensor, marks: Tensor, real: Tensor) -> Tensor:
        """`real` is [row, token], and false for padding."""
        vectors = self.body.tokens(ids) + self.body.positions(positions) + self.marks(marks).sum(2)
        hidden = self.body.read(vectors, real[:, None])[0]
        weights = real.to(hidden.dtype)[..., None]
        return self.verdict((hidden * weights).sum(1) / weights.sum(1))[:, 0]
