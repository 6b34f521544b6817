"""The news language model above its runtime: tokens in, likelihoods out."""

import math
from collections.abc import Iterator, Mapping, Sequence
from itertools import count
from pathlib import Path
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray
from safetensors import SafetensorError, safe_open

from newsdemo.errors import UserError
from newsdemo.language import _
from newsdemo.models import layout
from newsdemo.models.batching import STEP, in_batches, rounded_up
from newsdemo.models.chances import Chances
from newsdemo.models.decoding import NewsReading
from newsdemo.models.hub import checksum
from newsdemo.models.interfaces import Prompt, Surprise
from newsdemo.models.layout import (
    CONTEXT_TOKENS,
    COPY_ODDS,
    TARGET_TOKENS,
    Batch,
    Cue,
    Floats,
    Ids,
    Keep,
    Row,
    Tokens,
)
from newsdemo.models.recent import Recent
from newsdemo.models.vocabulary import LONGEST_TEXT, Vocabulary
from newsdemo.text.spelling import fold

BATCH_TOKENS = 512
REMEMBERED_ROWS = 40_000  # about 15 MB


class Runtime(Protocol):
    """The network's two halves (see `network.py`) as functions of numpy arrays."""

    device: str
    description: str
    lanes: int

    def body(
        self, ids: Ids, /, *inputs: Any, past: Sequence[Any] = (), keep: Keep | None = None
    ) -> Floats:
        """The hidden states. `past` is keys and values that `keep` was lent in earlier calls."""

    def head(self, *inputs: NDArray[Any]) -> tuple[Floats, Floats]: ...


def shortlist_of(adapter: Path) -> list[int]:
    try:
        with safe_open(adapter, "numpy") as file:
            return file.get_tensor("shortlist").tolist()
    except (OSError, SafetensorError) as error:
        raise UserError(
            _("{adapter} is not a model made by `newsdemo train news-model`.", adapter=adapter)
        ) from error


class NewsModel:
    slowdown = 1.0

    def __init__(self, name: str, adapter: Path, vocabulary: Vocabulary, network: Runtime) -> None:
        self.name, self.vocabulary, self.network = name, vocabulary, network
        self.runtime, self.lanes = network.description, network.lanes
        self.checksum = checksum([adapter])
        self.shortlist = np.array(shortlist_of(adapter))
        self.columns = {token: column for column, token in enumerate(self.shortlist.tolist())}
        self.recent: Recent[tuple[Row, float], Floats] = Recent(REMEMBERED_ROWS)

    def ids(self, text: str, limit: int | None = TARGET_TOKENS) -> Tokens:
        return self.vocabulary.ids(text, limit)

    def fits(self, text: str) -> bool:
        return len(text) <= LONGEST_TEXT and len(self.ids(text, None)) <= CONTEXT_TOKENS

    def read(self, text: str) -> NewsReading:
        return NewsReading(self, self.ids(text, CONTEXT_TOKENS))

    def pooled(self, texts: Sequence[str]) -> Floats:
        rows = [Row(self.ids(text, CONTEXT_TOKENS)) for text in texts]
        means = {row: hidden[0, : len(row)].mean(axis=0) for row, _, hidden in self.states(rows)}
        return np.array([means[row] for row in rows])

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
        """Each distinct row's log-probability of its target."""
        logs = self.likelihoods({row: COPY_ODDS[row.cue] for row in rows})
        return {row: float(each.sum(dtype=np.float64)) for row, each in logs.items()}

    def surprises(self, readings: Sequence[tuple[str, str]]) -> list[list[Surprise]]:
        rows = [
            Row(
                self.ids(fold(context), 2 * TARGET_TOKENS) if context else (),
                (self.ids(fold(title)),),
                Cue.FOLDED_HEADLINE,
            )
            for context, title in readings
        ]
        logs = self.likelihoods(dict.fromkeys(rows, 1.0))
        return [
            list(
                zip(map(self.vocabulary.piece, row.targets[0]), (-logs[row]).tolist(), strict=True)
            )
            for row in rows
        ]

    def states(self, rows: Sequence[Row]) -> Iterator[tuple[Row, Batch, Floats]]:
        """Each distinct row, laid out, with its hidden states [1, token, width]."""

        def read(some: list[Row]) -> Iterator[tuple[Batch, Floats]]:
            batches = [layout.lay_out(row, self.columns) for row in some]
            mask, ids, positions, *_ = layout.stack(batches, STEP)
            return zip(batches, self.network.body(ids, positions, mask)[:, None], strict=True)

        found = in_batches(read, set(rows), self.network.device, BATCH_TOKENS, STEP)
        for row, (batch, hidden) in found:
            yield row, batch, hidden

    def chances(
        self, masks: Floats, previous: Ids, states: Floats, row: Batch, odds: float
    ) -> Chances:
        """What may come at each of one row's masks."""
        asked, size = previous.shape[1], row.context.shape[1]
        words, places = self.network.head(
            *(layout.padded(part, rounded_up(asked, STEP)) for part in (masks, previous)),
            *(
                layout.padded(part, rounded_up(size, 4 * STEP))
                for part in (states, row.context, row.homes)
            ),
        )
        return Chances(words[0, :asked], places[0, :asked, :size], row.homes[0], odds)

    def likelihoods(self, copy_odds: Mapping[Row, float]) -> dict[Row, Floats]:
        """The log-probability of each target token of each row, under that row's copy odds."""

        def work(keys: list[tuple[Row, float]]) -> dict[tuple[Row, float], Floats]:
            found, odds = {}, dict(keys)
            for row, batch, hidden in self.states(list(odds)):
                masks, states = hidden[:, batch.slots[0]], hidden[:, : batch.context.shape[1]]
                chances = self.chances(masks, batch.previous, states, batch, odds[row])
                [answers] = batch.answers
                right = list(map(chances.of, count(), answers))
                found[row, odds[row]] = self.logarithms(right, answers)
            return found

        # With nothing to copy the odds do not matter, so every method shares those rows.
        keys = [(row, odds if row.context else 1.0) for row, odds in copy_odds.items()]
        return {row: logs for (row, _), logs in self.recent.get(keys, work).items()}

    def logarithms(self, chances: Sequence[float], columns: Ids) -> Floats:
        # <unk> stands for every token that has no column, and they share its probability.
        unlisted = math.log(layout.VOCABULARY - len(self.shortlist))
        logs = np.log(np.array(chances, np.float32) + layout.TINY)
        return logs - np.float32(unlisted) * (columns == layout.UNKNOWN)
