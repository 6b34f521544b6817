"""The news language model above its runtime: tokens in, likelihoods out."""

import math
from collections.abc import Sequence
from itertools import groupby
from pathlib import Path
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray
from safetensors import SafetensorError, safe_open
from tokenizers import Tokenizer

from newsdemo.errors import UserError
from newsdemo.models import layout
from newsdemo.models.decoding import NewsReading
from newsdemo.models.hub import checksum
from newsdemo.models.interfaces import Prompt
from newsdemo.models.layout import CONTEXT_TOKENS, TARGET_TOKENS, Batch, Cue, Floats, Ids, Row
from newsdemo.text.spelling import fold

BATCH_TOKENS = 512
# The odds of the context's own tokens are multiplied by this. A little keeps a headline close to
# its text. Perplexity needs far more, or it tells how plain two headlines are rather than how
# alike. A lead must bring new words, so it is held more loosely than a headline.
COPY_ODDS = {Cue.HEADLINE: 2.0, Cue.FOLDED_HEADLINE: 1e6, Cue.FOLDED_LEAD: 1e3}


class Runtime(Protocol):
    """The network's two halves (see `network.py`) as functions of numpy arrays."""

    description: str

    def body(self, *inputs: NDArray[Any]) -> list[Floats]: ...

    def head(self, *inputs: NDArray[Any]) -> Floats: ...


def shortlist_of(adapter: Path) -> list[int]:
    try:
        with safe_open(adapter, "numpy") as file:
            return file.get_tensor("shortlist").tolist()
    except (OSError, SafetensorError) as error:
        raise UserError(f"{adapter} is not a model made by `newsdemo train news-model`.") from error


class NewsModel:
    slowdown = 1.0

    def __init__(self, name: str, adapter: Path, tokenizer: Tokenizer, network: Runtime) -> None:
        self.name, self.tokenizer, self.network = name, tokenizer, network
        self.runtime = network.description
        self.checksum = checksum([adapter])
        self.shortlist = shortlist_of(adapter)
        self.columns = {token: column for column, token in enumerate(self.shortlist)}

    def ids(self, text: str, limit: int | None = TARGET_TOKENS) -> tuple[int, ...]:
        return layout.token_ids(self.tokenizer, text, limit)

    def fits(self, text: str) -> bool:
        return len(self.ids(text, None)) <= CONTEXT_TOKENS

    def read(self, text: str) -> NewsReading:
        return NewsReading(self, self.ids(text, CONTEXT_TOKENS))

    def log_perplexities(self, prompts: Sequence[Prompt]) -> list[float]:
        """(NLL(A | nothing) + NLL(B | A)) / (|A| + |B|), blind to case and punctuation."""
        halves = []
        for prompt in prompts:
            first = fold(prompt.first)
            cue = Cue.FOLDED_LEAD if prompt.second_is_text else Cue.FOLDED_HEADLINE
            context = self.ids(first + prompt.separator.strip())
            alone = Row((), (self.ids(first),), Cue.FOLDED_HEADLINE)
            halves.append((alone, Row(context, (self.ids(fold(prompt.second)),), cue)))
        known = self.log_probabilities([row for both in halves for row in both])
        return [
            -sum(known[row] for row in both) / sum(len(row.targets[0]) for row in both)
            for both in halves
        ]

    def log_probabilities(self, rows: Sequence[Row]) -> dict[Row, float]:
        """Each distinct row's log-probability of its target.

        Only rows of one shape share a batch. Padding would change the order of a few sums, and
        8-bit rounding magnifies that: a pair would score differently alone and in a file.
        """
        known = {}
        for _, group in groupby(sorted(set(rows), key=len), key=len):
            alike = list(group)
            size = max(1, BATCH_TOKENS // len(alike[0]))
            for start in range(0, len(alike), size):
                some = alike[start : start + size]
                batches = [layout.lay_out(row, self.columns) for row in some]
                mask, ids, positions, *_ = layout.stack(batches)
                past = layout.empty_past(len(some), 0)
                hidden = self.network.body(ids, positions, mask, *past)[0]
                for row, batch, states in zip(some, batches, hidden[:, None], strict=True):
                    logs = self.likelihoods(batch, states, row.cue)
                    known[row] = float(logs.sum(dtype=np.float64))
        return known

    def chances(self, masks: Floats, previous: Ids, states: Floats, row: Batch, cue: Cue) -> Floats:
        """The probability of each output column at each of one row's masks."""
        [chances] = self.network.head(masks, previous, states, row.context, row.homes)
        chances[:, np.unique(row.homes[row.homes > layout.UNKNOWN])] *= COPY_ODDS[cue]
        return chances / chances.sum(axis=1, keepdims=True)

    def likelihoods(self, batch: Batch, hidden: Floats, cue: Cue) -> Floats:
        """The log-probability of each target token of one row, given its hidden states."""
        states = hidden[:, : batch.context.shape[1]]
        chances = self.chances(hidden[:, batch.slots[0]], batch.previous, states, batch, cue)
        [answers] = batch.answers
        logs = np.log(chances[np.arange(len(answers)), answers] + layout.TINY)
        # <unk> stands for every token that has no column, and they share its probability.
        unlisted = math.log(layout.VOCABULARY - len(self.shortlist))
        return logs - np.float32(unlisted) * (answers == layout.UNKNOWN)
