"""A text's keys and values, followed by those of every headline prefix tried on it.

Prefixes are branches of one tree in one row: the mask lets each see its own ancestors. So the
text is stored once, the cache is never reordered, and one pass can add any number of branches.
"""

from collections.abc import Iterable, Sequence
from itertools import islice
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from newsdemo.models import layout
from newsdemo.models.batching import rounded_up
from newsdemo.models.chances import Chances
from newsdemo.models.layout import COPY_ODDS, CUE_POSITION, MASK, PAD, Cue, Floats, Ids, Row, Tokens

if TYPE_CHECKING:
    from newsdemo.models.news import NewsModel

# A pass takes OpenVINO half as long again if its shape differs from the last one's. So each has
# this many prefixes, or a multiple, and the cache has room to spare and grows by a lot at once.
SLOTS, ROOM = 8, 64


def with_room(past: Sequence[Any], needed: int = 0) -> list[Any]:
    """Keys and values, which are arrays or tensors on a GPU, followed by zeros."""
    rows, heads, held, width = past[0].shape
    tokens = rounded_up(max(held, needed) + ROOM * 3 // 4, ROOM)
    if not isinstance(past[0], np.ndarray):
        from newsdemo.models.torch_runtime import padded

        return [padded(part, tokens - held) for part in past]
    # One large block gets huge pages, and is filled several times as fast as many small ones.
    block = np.zeros((len(past), rows, heads, tokens, width), np.float32)
    np.stack(past, out=block[:, :, :, :held])
    return list(block)


class PrefixTree:
    def __init__(self, model: "NewsModel", context: Tokens) -> None:
        self.model = model
        self.row = row = layout.lay_out(Row(context), model.columns)
        self.size = self.used = row.ids.shape[1]
        self.token_of = np.concatenate([model.shortlist, row.context[0]])
        self.past: list[Any] = []
        self.states: Floats  # of the text, from the first pass
        self.places: dict[Tokens, list[int]] = {}  # in the cache, of a prefix and its ancestors
        self.next: dict[Tokens, tuple[Chances, int]] = {}  # for each prefix in the tree

    def chance(self, prefix: Tokens, column: int) -> float:
        chances, at = self.next[prefix]
        return chances.of(at, column)

    def chances(self, prefix: Tokens) -> Floats:
        """The probability of each output column after a prefix."""
        chances, at = self.next[prefix]
        return chances.all(at)

    def grow(self, needed: Iterable[Tokens], guesses: Iterable[Tokens] = ()) -> None:
        """Add the prefixes in one pass, with as many of the guesses as it has room for.

        Each one's parent must be in the tree or among them. The first pass reads the text too.
        """
        prefixes = sorted(set(needed) - self.next.keys())
        if not prefixes:
            return
        text = 0 if self.past else self.size
        tokens = rounded_up(text + 2 * len(prefixes), 2 * SLOTS)
        slots = (tokens - text) // 2
        prefixes += islice((g for g in guesses if g not in self.next), slots - len(prefixes))
        start, end = self.used, self.used + len(prefixes)
        for place, prefix in enumerate(prefixes, start):
            self.places[prefix] = [*(self.places[prefix[:-1]] if prefix else ()), place]

        def keep(present: Sequence[Any]) -> None:
            if self.past:
                for stored, fresh in zip(self.past, present, strict=True):
                    stored[:, :, start:end] = fresh[:, :, : end - start]
            else:
                self.past = with_room([part[:, :, :end] for part in present])

        if self.past and end > self.past[0].shape[2]:
            self.past = with_room(self.past, end)
        ids, positions, mask = self.laid_out(prefixes, tokens, text, slots)
        hidden = self.model.network.body(ids, positions, mask, past=self.past, keep=keep)
        if text:
            self.states = hidden[:, :text]
        previous, masks = ids[:, text : text + slots], hidden[:, text + slots : text + 2 * slots]
        odds = COPY_ODDS[Cue.HEADLINE]
        chances = self.model.chances(masks, previous, self.states, self.row, odds)
        self.used = end
        self.next.update((prefix, (chances, at)) for at, prefix in enumerate(prefixes))

    def laid_out(
        self, prefixes: list[Tokens], tokens: int, text: int, slots: int
    ) -> tuple[Ids, Ids, NDArray[np.bool_]]:
        """The text if it is unread, then each prefix's last token, then a <mask> for each."""
        held, start = self.past[0].shape[2] if self.past else 0, self.used
        ids, positions = np.full((2, tokens), PAD, np.int64)
        ids[:text], positions[:text] = self.row.ids[0, :text], self.row.positions[0, :text]
        mask = np.eye(tokens, held + tokens, held, np.bool_)
        mask[:, : self.size] = True
        for at, prefix in enumerate(prefixes, text):
            both = [at, at + slots]
            ids[both] = prefix[-1] if prefix else Cue.HEADLINE, MASK
            positions[both] = CUE_POSITION + len(prefix), CUE_POSITION + len(prefix) + 1
            # The new tokens reach the cache only after the pass, and until then follow it.
            seen = [p if p < start else p - start + held + text for p in self.places[prefix]]
            mask[at, seen] = mask[at + slots, seen] = True
        return ids[None], positions[None], mask[None]
