"""The default verdict, with the same cheap signals and its judge in transformers."""

from collections.abc import Sequence

import torch
from torch.nn import functional
from transformers import XLMRobertaModel

from benchmarks.side_by_side.usual.weights import Tensors
from newsdemo.matching.best import BestMatcher
from newsdemo.methods import BEST
from newsdemo.models.layout import PAD
from newsdemo.models.loading import Shelf, base_vocabulary
from newsdemo.models.pair_layout import pair_batch, pair_row
from newsdemo.models.trained import find
from newsdemo.text.gist import Gist


class Judge:
    def __init__(self, body: XLMRobertaModel, rest: Tensors) -> None:
        self.body, self.rest, self.vocabulary = body, rest, base_vocabulary()

    @torch.inference_mode()
    def log_odds(self, pairs: Sequence[tuple[Gist, Gist]]) -> list[float]:
        batch = pair_batch([pair_row(min(pair), max(pair), self.vocabulary) for pair in pairs])
        ids, positions, marks = map(torch.from_numpy, (batch.ids, batch.positions, batch.marks))
        marked = self.rest["marks.weight"][marks].sum(2).to(self.body.dtype)
        vectors, real = self.body.get_input_embeddings()(ids) + marked, ids != PAD
        hidden = self.body(inputs_embeds=vectors, attention_mask=real, position_ids=positions)[0]
        mean = (hidden.float() * real[..., None]).sum(1) / real.sum(1, keepdim=True)
        odds = functional.linear(mean, self.rest["verdict.weight"], self.rest["verdict.bias"])
        return odds[:, 0].tolist()


class Best(BestMatcher):
    def __init__(self, judge: Judge) -> None:
        super().__init__(find(BEST, None), Shelf())
        self.usual_judge = judge

    @property
    def judge(self) -> Judge:  # type: ignore[override]
        return self.usual_judge
