"""How a context and the targets written from it are laid out for the network.

The context attends to itself in both directions. Each target opens with a cue that says what
it is, and has one <mask> per token to predict. A mask takes its token's position, and attends
to the context, to the target so far and to itself. Targets never see each other, so one pass
scores any number of them against one context.

Targets always take the same positions, ahead of the context's. What the model learns on short
contexts therefore carries over to long ones.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum

import numpy as np
from numpy.typing import NDArray

BOS, PAD, EOS, UNKNOWN, MASK = 0, 1, 2, 3, 250001
TARGET_TOKENS = 64
BOS_POSITION = 2  # XLM-R counts from 2
CUE_POSITION = BOS_POSITION + 1
CONTEXT_POSITION = CUE_POSITION + TARGET_TOKENS + 1
CONTEXT_TOKENS = 514 - CONTEXT_POSITION - 2

Ids = NDArray[np.int64]
Floats = NDArray[np.float32]


class Cue(IntEnum):
    """What a target is. The values are arbitrary tokens of XLM-R's vocabulary."""

    HEADLINE = 97836  # ▁Новости
    FOLDED_HEADLINE = 108420  # ▁новости
    FOLDED_LEAD = 13587  # ▁текст


@dataclass(frozen=True, slots=True)
class Row:
    context: tuple[int, ...]
    targets: tuple[tuple[int, ...], ...] = ()
    cue: Cue = Cue.HEADLINE

    def __len__(self) -> int:
        return len(self.context) + 3 + 2 * sum(map(len, self.targets))


@dataclass(frozen=True, slots=True)
class Batch:
    """Rows padded on the right."""

    ids: Ids  # [row, token]
    positions: Ids  # [row, token]
    mask: NDArray[np.bool_]  # [row, token, token]: who attends to whom
    context: Ids  # [row, context token]: the start of ids, with PAD past the context
    slots: Ids  # [row, prediction]: where the masks are in ids
    previous: Ids  # [row, prediction]: the token before each mask
    answers: Ids  # [row, prediction]: the token behind each mask, or PAD


def pad(rows: Sequence[Sequence[int]], filler: int = PAD) -> Ids:
    padded = np.full((len(rows), max(map(len, rows))), filler, dtype=np.int64)
    for line, row in zip(padded, rows, strict=True):
        line[: len(row)] = row
    return padded


def lay_out(rows: Sequence[Row]) -> Batch:
    width = max(map(len, rows))
    mask = np.tile(np.eye(width, dtype=np.bool_), (len(rows), 1, 1))
    all_ids, all_positions, contexts, all_slots, all_previous = [], [], [], [], []
    for row, attends in zip(rows, mask, strict=True):
        context = [BOS, EOS, *row.context, EOS]
        ids = list(context)
        positions = [BOS_POSITION, *range(CONTEXT_POSITION, CONTEXT_POSITION + len(ids) - 1)]
        attends[:, : len(ids)] = True
        slots: list[int] = []
        previous: list[int] = []
        for target in row.targets:
            start, size = len(ids), len(target)
            written = [row.cue, *target[:-1]]
            ids += written + [MASK] * size
            positions += range(CUE_POSITION, CUE_POSITION + size)
            positions += range(CUE_POSITION + 1, CUE_POSITION + 1 + size)
            so_far = np.tri(size, dtype=np.bool_)
            attends[start : len(ids), start : start + size] = np.vstack([so_far, so_far])
            slots += range(start + size, len(ids))
            previous += written
        all_ids.append(ids)
        all_positions.append(positions)
        contexts.append(context)
        all_slots.append(slots)
        all_previous.append(previous)
    answers = [[token for target in row.targets for token in target] for row in rows]
    return Batch(
        ids=pad(all_ids),
        positions=pad(all_positions),
        mask=mask,
        context=pad(contexts),
        slots=pad(all_slots, 0),
        previous=pad(all_previous),
        answers=pad(answers),
    )
