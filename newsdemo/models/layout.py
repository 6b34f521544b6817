"""How a context and the targets written from it are laid out for the network.

The context attends to itself in both directions. Each target opens with a cue that says what
it is, and has one <mask> per token to predict. A mask takes its token's position, and attends
to the context, to the target so far and to itself. Targets never see each other, so one pass
scores any number of them against one context.

Targets always take the same positions, ahead of the context's. What the model learns on short
contexts therefore carries over to long ones.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from enum import IntEnum
from itertools import chain
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from newsdemo.models.batching import rounded_up

BOS, PAD, EOS, UNKNOWN, MASK = 0, 1, 2, 3, 250001
VOCABULARY, POSITIONS, WIDTH, LAYERS, HEADS = 250002, 514, 768, 12, 12
TARGET_TOKENS = 64
BOS_POSITION = 2  # XLM-R counts from 2
CUE_POSITION = BOS_POSITION + 1
CONTEXT_POSITION = CUE_POSITION + TARGET_TOKENS + 1
CONTEXT_TOKENS = POSITIONS - CONTEXT_POSITION - 2
TINY = 1e-30  # added to a probability before its logarithm is taken

Tokens = tuple[int, ...]
Ids = NDArray[np.int64]
Floats = NDArray[np.float32]
# Is lent each layer's keys and values, as arrays or as tensors on a GPU, and copies what it needs.
Keep = Callable[[Sequence[Any]], None]


class Cue(IntEnum):
    """What a target is. The values are arbitrary tokens of XLM-R's vocabulary."""

    HEADLINE = 97836  # ▁Новости
    FOLDED_HEADLINE = 108420  # ▁новости
    FOLDED_LEAD = 13587  # ▁текст


# The odds of the context's own tokens are multiplied by this. A little keeps a headline close to
# its text. Perplexity needs far more, or it tells how plain two headlines are rather than how
# alike. A lead must bring new words, so it is held more loosely than a headline.
COPY_ODDS = {Cue.HEADLINE: 2.0, Cue.FOLDED_HEADLINE: 1e6, Cue.FOLDED_LEAD: 1e3}


@dataclass(frozen=True, slots=True)
class Row:
    context: Tokens
    targets: tuple[Tokens, ...] = ()
    cue: Cue = Cue.HEADLINE

    def __len__(self) -> int:
        return len(self.context) + 3 + 2 * sum(map(len, self.targets))


class Batch(NamedTuple):
    mask: NDArray[np.bool_]  # [row, token, token]: who attends to whom
    ids: Ids  # [row, token]
    positions: Ids  # [row, token]
    context: Ids  # [row, place]: the start of ids
    homes: Ids  # [row, place]: the output column of each context token
    slots: Ids  # [row, prediction]: where the masks are in ids
    previous: Ids  # [row, prediction]: the token before each mask
    answers: Ids  # [row, prediction]: the output column of the token behind each mask


def lay_out(row: Row, shortlist: Mapping[int, int]) -> Batch:
    """One row as a batch. `shortlist` gives the output column of each token that has its own.

    Any other token of the context takes a column after those, at its first place in the row.
    The rest count as <unk>. Special tokens' columns equal their ids.
    """
    context = [BOS, EOS, *row.context, EOS]
    ids = list(context)
    positions = [BOS_POSITION, *range(CONTEXT_POSITION, CONTEXT_POSITION + len(ids) - 1)]
    mask = np.eye(len(row), dtype=np.bool_)
    mask[:, : len(context)] = True
    slots: list[int] = []
    previous: list[int] = []
    for target in row.targets:
        start, size = len(ids), len(target)
        written = [row.cue, *target[:-1]]
        ids += written + [MASK] * size
        positions += range(CUE_POSITION, CUE_POSITION + size)
        positions += range(CUE_POSITION + 1, CUE_POSITION + 1 + size)
        so_far = np.tri(size, dtype=np.bool_)
        mask[start : len(ids), start : start + size] = np.vstack([so_far, so_far])
        slots += range(start + size, len(ids))
        previous += written
    places = {token: len(shortlist) + at for at, token in reversed(list(enumerate(context)))}
    homes, answers = (
        [shortlist.get(token, places.get(token, UNKNOWN)) for token in tokens]
        for tokens in (context, chain(*row.targets))
    )
    lists = (ids, positions, context, homes, slots, previous, answers)
    return Batch(mask[None], *(np.array([values], dtype=np.int64) for values in lists))


def stack(batches: Sequence[Batch], step: int = 1) -> Batch:
    """Rows joined into one batch, each length a multiple of `step`. Nothing attends to padding."""

    def joined(arrays: Sequence[NDArray[Any]]) -> NDArray[Any]:
        sizes = zip(*(array.shape[1:] for array in arrays), strict=True)
        lengths = [rounded_up(max(each), step) for each in sizes]
        return np.concatenate([padded(array, *lengths) for array in arrays])

    return Batch(*map(joined, zip(*batches, strict=True)))


def padded(row: NDArray[Any], *lengths: int) -> NDArray[Any]:
    """A batch of one, with its first lengths made up on the right by PAD, False or zeros."""
    shape = (1, *lengths, *row.shape[1 + len(lengths) :])
    result = np.full(shape, PAD if row.dtype == np.int64 else 0, row.dtype)
    result[tuple(map(slice, row.shape))] = row
    return result
