"""The judge, our cross-encoder, above its runtime: two articles in, log-odds out."""

from collections.abc import Sequence
from typing import Any, Protocol

from numpy.typing import NDArray

from newsdemo.models.batching import STEP, in_batches
from newsdemo.models.layout import PAD, Floats, Ids
from newsdemo.models.pair_layout import Token, pair_batch, pair_row
from newsdemo.models.vocabulary import Vocabulary
from newsdemo.text.gist import Gist

BATCH_TOKENS = 700


class JudgeRuntime(Protocol):
    device: str
    description: str

    def judge(self, ids: Ids, /, *inputs: NDArray[Any]) -> Floats: ...


class Judge:
    def __init__(self, vocabulary: Vocabulary, network: JudgeRuntime) -> None:
        self.vocabulary, self.network = vocabulary, network
        self.runtime = network.description

    def log_odds(self, pairs: Sequence[tuple[Gist, Gist]]) -> list[float]:
        """The two articles are put in a canonical order, so swapping them changes nothing."""
        rows = [pair_row(min(pair), max(pair), self.vocabulary) for pair in pairs]
        known = dict(in_batches(self.read, set(rows), self.network.device, BATCH_TOKENS, STEP))
        return [known[row] for row in rows]

    def read(self, rows: Sequence[Sequence[Token]]) -> list[float]:
        batch = pair_batch(rows, STEP)
        real = batch.ids != PAD
        return self.network.judge(batch.ids, batch.positions, batch.marks, real).tolist()
