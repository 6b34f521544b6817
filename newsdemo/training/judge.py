"""The recipe for the judge: the news model's body, taught to say whether a pair is one event."""

import random
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import count, islice
from pathlib import Path

import torch
from safetensors.torch import load_file, save_file
from torch import Tensor
from torch.nn import functional

from newsdemo.errors import UserError
from newsdemo.models.adapter import untrained_judge
from newsdemo.models.batching import by_token_budget
from newsdemo.models.layout import PAD
from newsdemo.models.loading import JUDGE_ADAPTER, base_vocabulary, base_weights, device
from newsdemo.models.network import JudgeNetwork
from newsdemo.models.pair_layout import Token, pair_batch, pair_row
from newsdemo.models.trained import holds_tensor
from newsdemo.models.vocabulary import Vocabulary
from newsdemo.records import Pair
from newsdemo.text.gist import gist
from newsdemo.training.loop import Schedule, fit, open_run
from newsdemo.training.low_rank import adapt_judge, blender
from newsdemo.training.news_model import RANK
from newsdemo.training.pairs import gathered, variations

BATCH_TOKENS = 700
BATCHES_PER_STEP = 3
PAIRS_PER_STEP = 25  # roughly; a constant divisor gives every pair the same weight
SMOOTHING = 0.03  # about this share of the labels is wrong
DEV_PAIRS = 400

Lesson = tuple[tuple[Token, ...], bool]


@dataclass(frozen=True, slots=True)
class Recipe:
    pairs: list[Path]
    labels: Path | None  # more pairs, as URLs
    feed: Path | None  # the articles behind those URLs
    start_from: Path
    keep: float  # the share of the starting weights that is blended into the result
    schedule: Schedule
    seed: int


def train(recipe: Recipe, folder: Path) -> Path:
    """Train an adapter over XLM-R on three quarters of each file, and return its file."""
    if not holds_tensor(recipe.start_from, "body.layers.0.qkv.narrow"):
        raise UserError(f"{recipe.start_from} is not a news model or a judge of `newsdemo train`.")
    pairs, aside = gathered(recipe.pairs, recipe.labels, recipe.feed)
    open_run(folder, recipe)
    vocabulary = base_vocabulary()
    torch.set_flush_denormal(True)
    torch.manual_seed(recipe.seed)
    network = untrained_judge(base_weights())
    parameters = adapt_judge(network, RANK, torch.bfloat16)
    network.load_state_dict(load_file(recipe.start_from), strict=False)
    network.to(device())
    blend = blender(parameters, recipe.keep)
    adapter = folder / JUDGE_ADAPTER.name
    dev = lessons(random.Random(0).sample(aside, min(DEV_PAIRS, len(aside))), vocabulary)

    def losses_from(step: int) -> Iterator[Iterable[Tensor]]:
        stream = islice(batches(pairs, vocabulary, recipe.seed), step * BATCHES_PER_STEP, None)
        while True:
            yield (
                loss(network, batch, SMOOTHING) / PAIRS_PER_STEP
                for batch in islice(stream, BATCHES_PER_STEP)
            )

    def checkpoint() -> float:
        save_file(blend(), adapter)
        return sum(float(loss(network, batch)) for batch in bucketed(dev)) / max(1, len(dev))

    fit(parameters, losses_from, checkpoint, recipe.schedule, folder)
    return adapter


def lessons(pairs: Iterable[Pair], vocabulary: Vocabulary) -> list[Lesson]:
    made = []
    for pair in pairs:
        first, second = (gist(each.title, each.text) for each in (pair.first, pair.second))
        made.append((pair_row(first, second, vocabulary), bool(pair.same_event)))
    return made


def bucketed(taught: Sequence[Lesson]) -> list[list[Lesson]]:
    groups = by_token_budget([len(row) for row, _ in taught], BATCH_TOKENS)
    return [[taught[index] for index in group] for group in groups]


def batches(pairs: Sequence[Pair], vocabulary: Vocabulary, seed: int) -> Iterator[list[Lesson]]:
    for epoch in count(seed * 1000):
        chance = random.Random(epoch)
        shuffled = chance.sample(pairs, len(pairs))
        groups = bucketed(lessons(variations(shuffled, chance), vocabulary))
        chance.shuffle(groups)
        yield from groups


def loss(network: JudgeNetwork, taught: Sequence[Lesson], smoothing: float = 0.0) -> Tensor:
    where = network.verdict.weight.device
    batch = pair_batch([row for row, _ in taught])
    inputs = (batch.ids, batch.positions, batch.marks, batch.ids != PAD)
    with torch.autocast(where.type, torch.bfloat16):
        logits = network(*(torch.from_numpy(part).to(where) for part in inputs)).float()
    wanted = torch.tensor([1 - smoothing if same else smoothing for _, same in taught])
    return functional.binary_cross_entropy_with_logits(logits, wanted.to(where), reduction="sum")
